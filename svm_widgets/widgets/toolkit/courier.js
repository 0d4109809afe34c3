// Hands each parcel of a frame to its widget, as if it had come in a message of its own.
function initialize({ model }) {
  const manager = model.widget_manager;
  const deliver = async ([id, state]) => {
    const widget = await manager.get_model(id);
    const { serializers } = widget.constructor;
    // It takes its turn among the widget's own messages.
    widget.state_change = widget.state_change
      .then(async () => {
        const values = {};
        for (const [name, value] of Object.entries(state)) {
          const deserialize = serializers?.[name]?.deserialize;
          values[name] = deserialize ? await deserialize(value, manager) : value;
        }
        widget.set_state(values);
      })
      .catch(console.error);
  };
  model.on("change:parcels", () => model.get("parcels").forEach(deliver));
  // Only when asked, since by the time that this script has loaded the kernel may be gone.
  model.on("change:asked", () => {
    model.set("is_ready", Boolean(manager?.get_model));
    model.save_changes();
  });
}

export default patient({ initialize });
