// Reports the size of the element that holds this widget. The style sheet makes `el` fill it.
const SETTLE_MS = 60;

function render({ model, el }) {
  el.classList.add("svmw-sensor");
  let timer;
  const report = () => {
    const size = [el.offsetWidth, el.offsetHeight];
    // A hidden tab, or a cell that is scrolled out of the notebook's window, has no size.
    if (size.every(Boolean) && String(size) !== String(model.get("size"))) {
      model.set("size", size);
      model.save_changes();
    }
  };
  const observer = new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(report, model.get("size").length ? SETTLE_MS : 0);
  });
  observer.observe(el);
  return () => {
    observer.disconnect();
    clearTimeout(timer);
  };
}

export default patient({ render });
