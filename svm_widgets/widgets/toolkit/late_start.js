// anywidget drops every update to a model whose script took over 2 s to load, as it may on a slow
// machine. Such a model goes back to ipywidgets' own handler, and asks for the state it has missed.
async function mendLateStart(proxy) {
  // A script is given only a proxy, but a change names the model itself.
  const model = await new Promise((resolve) => {
    proxy.on("change:_has_script", resolve);
    proxy.set("_has_script", true);
  });
  try {
    await model._handle_comm_msg({ content: { data: {} } });
  } catch {
    const { _handle_comm_msg: handle } = Object.getPrototypeOf(Object.getPrototypeOf(model));
    model.comm?.on_msg(handle.bind(model));
    model.comm?.send({ method: "request_state" }, {});
  }
}

// Each script exports its hooks through this.
const patient = (hooks) => ({
  ...hooks,
  initialize(context) {
    mendLateStart(context.model);
    return hooks.initialize?.(context);
  },
});
