// Reports gestures on the figure beside this widget. Positions are shares of bounding boxes, so
// that they hold under the zoom of the full screen.
const REACH = 22;
// A press that moves less than this many pixels is a click.
const TREMOR = { mouse: 3, pen: 5, touch: 8 };
const TIP_GAP = 18;
// Each target is x, y, movable, radius and key. One with no x is a row, and one with no y a column.
const FIELDS = 5;

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

function listen(model, el, box, signal) {
  const on = (type, listener) => box.addEventListener(type, listener, { signal, passive: false });
  const [grip, tip] = ["svmw-grip", "svmw-tip"].map((className) =>
    el.appendChild(Object.assign(document.createElement("div"), { className, hidden: true })),
  );
  let hovered = null;
  let press = null;

  // Converts between the page's pixels and the units of the axes.
  const measure = () => {
    const plot = box.querySelector(".plotarea_events")?.getBoundingClientRect();
    if (!plot?.width) return null;
    const [left, right, bottom, top] = model.get("limits");
    const whole = el.getBoundingClientRect();
    const zoom = whole.width / el.offsetWidth;
    return {
      plot,
      zoom,
      holds: (u, v, room = 0) =>
        u >= plot.left - room && u <= plot.right + room && v >= plot.top - room && v <= plot.bottom + room,
      pixel: (x, y) => [
        plot.left + (plot.width * (x - left)) / (right - left),
        plot.bottom - (plot.height * (y - bottom)) / (top - bottom),
      ],
      place: (u, v) => [
        left + (right - left) * clamp((u - plot.left) / plot.width, 0, 1),
        bottom + (top - bottom) * clamp((plot.bottom - v) / plot.height, 0, 1),
      ],
      local: (u, v) => [(u - whole.left) / zoom, (v - whole.top) / zoom],
    };
  };

  const nearest = (chart, { clientX, clientY }) => {
    const { buffer, byteOffset, byteLength } = model.get("targets");
    if (!byteLength) return null;
    const values = new Float64Array(buffer.slice(byteOffset, byteOffset + byteLength));
    let best = null;
    for (let at = 0; at < values.length; at += FIELDS) {
      const [x, y, movable, radius, key] = values.subarray(at, at + FIELDS);
      const spot = chart.pixel(x, y);
      const [u, v] = [isNaN(x) ? clientX : spot[0], isNaN(y) ? clientY : spot[1]];
      const distance = Math.hypot(u - clientX, v - clientY) / chart.zoom;
      const gap = distance - radius;
      if (distance <= Math.max(REACH, radius) && chart.holds(u, v, 1) && !(best?.gap < gap)) {
        best = { id: [at / FIELDS, key], key, u, v, movable, gap, local: chart.local(u, v) };
      }
    }
    return best;
  };

  const moveTo = (node, left, top) => Object.assign(node.style, { left: `${left}px`, top: `${top}px` });

  const showTip = () => {
    const [key, html] = model.get("tip");
    tip.hidden = !hovered || key !== hovered.key;
    if (tip.hidden) return;
    tip.innerHTML = html;
    const [u, v] = hovered.local;
    const [width, height] = [tip.offsetWidth, tip.offsetHeight];
    const left = u + TIP_GAP + width <= el.offsetWidth ? u + TIP_GAP : Math.max(u - TIP_GAP - width, 0);
    moveTo(tip, left, clamp(v - height / 2, 0, el.offsetHeight - height));
  };

  const hover = (target) => {
    if (String(target?.id) !== String(hovered?.id)) model.send({ event: "hover", target: target?.id ?? null });
    hovered = target;
    const idle = model.get("cursor") || (model.get("drags_background") ? "grab" : "");
    box.style.cursor = target ? (target.movable ? "grab" : "pointer") : idle;
    showTip();
  };

  const report = (event) => {
    const { chart, held, start, last } = press;
    const [du, dv] = [last.clientX - start.clientX, last.clientY - start.clientY];
    // A target keeps its distance from the pointer, so that it does not jump when it is taken.
    const place = chart.place((held?.u ?? start.clientX) + du, (held?.v ?? start.clientY) + dv);
    model.send({ event, place, shift: [du / chart.plot.width, -dv / chart.plot.height] });
    grip.hidden = !held || event === "drop";
    moveTo(grip, ...chart.local(...chart.pixel(...place)));
  };

  on("pointerdown", (event) => {
    const chart = measure();
    if (event.button || !event.isPrimary || !chart) return;
    const target = nearest(chart, event);
    if (!target && !chart.holds(event.clientX, event.clientY)) return;
    const held = target?.movable ? target : null;
    press = { chart, target, held, start: event, last: event, isDrag: false };
    box.setPointerCapture(event.pointerId);
  });

  on("pointermove", (event) => {
    if (!event.isPrimary) return;
    if (!press) {
      const chart = measure();
      if (chart && !event.buttons) hover(nearest(chart, event));
      return;
    }
    press.last = event;
    const way = Math.hypot(event.clientX - press.start.clientX, event.clientY - press.start.clientY);
    const canDrag = press.held || model.get("drags_background");
    if (!press.isDrag && canDrag && way > (TREMOR[event.pointerType] ?? TREMOR.mouse)) {
      hover(null);
      press.isDrag = true;
      box.style.cursor = "grabbing";
      model.send({ event: "grab", target: press.held?.id ?? null });
    }
    if (press.isDrag) report("drag");
  });

  const release = (event) => {
    if (!press || !event.isPrimary) return;
    const { chart, target, start, last, isDrag } = press;
    const way = Math.hypot(last.clientX - start.clientX, last.clientY - start.clientY);
    if (isDrag) report("drop");
    else if (event.type === "pointerup" && way <= REACH) {
      model.send({ event: "click", target: target?.id ?? null, place: chart.place(start.clientX, start.clientY) });
    }
    press = null;
    hover(null);
  };
  on("pointerup", release);
  on("pointercancel", release);
  on("pointerleave", () => press || hover(null));

  // A finger scrolls the page, unless it has hold of something or moves a background sideways.
  on("touchstart", (event) => press?.held && event.preventDefault());
  const allowScrolling = () => (box.style.touchAction = model.get("drags_background") ? "pan-y" : "");
  allowScrolling();
  for (const [name, listener] of [["tip", showTip], ["drags_background", allowScrolling]]) {
    model.on(`change:${name}`, listener);
    signal.addEventListener("abort", () => model.off(`change:${name}`, listener));
  }
}

function render({ model, el }) {
  el.classList.add("svmw-overlay");
  const controller = new AbortController();
  // A widget is rendered before it is attached, and has a size only once it is on the page.
  const attached = new ResizeObserver(() => {
    const box = el.offsetWidth && el.closest(".svmw-surface");
    if (box) {
      attached.disconnect();
      listen(model, el, box, controller.signal);
    }
  });
  attached.observe(el);
  return () => {
    attached.disconnect();
    controller.abort();
  };
}

export default patient({ render });
