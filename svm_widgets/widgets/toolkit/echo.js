// Sends each number back after the delay that comes with it. A newer one replaces it.
function initialize({ model }) {
  let timer;
  const listen = () => {
    const [number, seconds] = model.get("asked");
    const answer = () => (model.set("answered", number), model.save_changes());
    clearTimeout(timer);
    if (seconds) timer = setTimeout(answer, 1000 * seconds);
    else answer();
  };
  model.on("change:asked", listen);
  listen();
  return () => clearTimeout(timer);
}

export default patient({ initialize });
