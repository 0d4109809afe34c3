"""A kernel that is as strict as Colab's is reported to be. Run it in place of ipykernel's launcher.

It loses every widget message that is sent outside a cell or a message handler, and shows no
widget until the manager for custom widgets has been turned on.
"""

import sys
import threading
from types import ModuleType, SimpleNamespace

from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp

output = sys.modules["google.colab.output"] = ModuleType("google.colab.output")
output._widgets = SimpleNamespace(_installed_url=None)
output.enable_custom_widget_manager = lambda: setattr(output._widgets, "_installed_url", "on")


class StrictKernel(IPythonKernel):
    handler = None
    """The thread that is handling a message."""

    def __init__(self, **traits):
        super().__init__(**traits)
        send = self.session.send

        def send_if_allowed(stream, message, *args, **keywords):
            if message in ("comm_open", "comm_msg", "comm_close"):
                if threading.current_thread() is not self.handler:
                    return None
            elif "widget-view" in str(message) and not output._widgets._installed_url:
                return None
            return send(stream, message, *args, **keywords)

        self.session.send = send_if_allowed

    def pre_handler_hook(self):
        super().pre_handler_hook()
        self.handler = threading.current_thread()

    def post_handler_hook(self):
        self.handler = None
        super().post_handler_hook()


IPKernelApp.launch_instance(kernel_class=StrictKernel)
