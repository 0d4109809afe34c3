// Defines `settle(node, kernel)`, which returns once nothing more is on its way to the screen.
(() => {
  // bqplot lays a figure out 300 ms after its last change, and a slot reports its size after 60.
  // A timer counts if one of those scripts set it, or another such timer did.
  const waiting = new Set();
  const { setTimeout: set, clearTimeout: clear } = window;
  let isOurs = false;
  window.setTimeout = (action, delay, ...rest) => {
    const counts = delay <= 300 && (isOurs || /bqplot|blob:/.test(new Error().stack));
    if (!counts) return set(action, delay, ...rest);
    const id = set(() => {
      waiting.delete(id);
      isOurs = true;
      try {
        action(...rest);
      } finally {
        isOurs = false;
      }
    }, delay);
    waiting.add(id);
    return id;
  };
  window.clearTimeout = (id) => (waiting.delete(id), clear(id));

  // Quiet is counted in painted frames, which a busy machine slows as it does the drawing.
  // It outlasts the kernel's longest rest between gestures. Play never gets quiet.
  const QUIET = 7, MOST = 600;
  window.settle = async (node, kernel) => {
    let quiet = 0;
    const stir = () => (quiet = 0);
    const listen = (_, message) => message.header.msg_type.startsWith("comm_") && stir();
    const observer = new MutationObserver(stir);
    observer.observe(node, { subtree: true, childList: true, attributes: true });
    kernel.iopubMessage.connect(listen);
    for (let frame = 0; frame < MOST && quiet < QUIET; frame++) {
      if (!frame || quiet === QUIET - 1) await kernel.requestExecute({ code: "", silent: true }).done;
      await new Promise(requestAnimationFrame);
      quiet = waiting.size ? 0 : quiet + 1;
    }
    kernel.iopubMessage.disconnect(listen);
    observer.disconnect();
  };
})();
