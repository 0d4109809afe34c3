// Shows one of the frames that Python has drawn. Nothing is solved or plotted here.
const REACH = 22; // The nearest point within this many pixels of the pointer is the one meant.
const byId = id => document.getElementById(id);
const packed = Uint8Array.from(atob(byId("content").textContent), c => c.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const { dials, speed, columns, frames, pieces } = await new Response(unpacked).json();
const parsed = number => JSON.parse(pieces[number]);
const add = (parent, tag, traits) => parent.appendChild(Object.assign(document.createElement(tag), traits));
const SVG = "http://www.w3.org/2000/svg";
let frame, lit = null, timer = null;

const sliders = dials.map(({ name, stops, start }) => {
  const label = add(byId("controls"), "label");
  // Room for the longest stop, or the slider would move under the hand.
  add(label, "span").style.minWidth = `${Math.max(...stops.map(stop => stop.length)) * 0.95}ch`;
  const slider = add(label, "input", { type: "range", max: stops.length - 1, value: start });
  slider.setAttribute("aria-label", name);
  slider.oninput = () => { pause(); show(); };
  return slider;
});

const charts = columns.flatMap(sizes => {
  const column = add(byId("stage"), "div");
  column.style.flex = `${sizes[0][0]} 1 0`;
  return sizes.map(([width, height]) => {
    const chart = column.appendChild(document.createElementNS(SVG, "svg"));
    chart.setAttribute("viewBox", `0 0 ${width} ${height}`);
    return chart;
  });
});

function show() {
  let number = 0;
  dials.forEach(({ stops }, at) => {
    const slider = sliders[at], words = stops[slider.valueAsNumber];
    slider.previousSibling.textContent = words;
    slider.setAttribute("aria-valuetext", words);
    number = number * stops.length + slider.valueAsNumber;
  });
  frame = frames[number];
  byId("title").textContent = frame.title;
  byId("caption").textContent = frame.caption.replaceAll(" = ", "\u00a0=\u00a0");
  frame.views.forEach((view, at) => {
    charts[at].innerHTML = view.svg.map(piece => pieces[piece]).join("");
    if (view.tips) {
      charts[at].setAttribute("tabindex", 0);
      charts[at].setAttribute("aria-label", "The points. The arrow keys go from one to the next.");
    }
  });
  light(lit);
}

// A point's numbers. It is known by the first of them, since frames may draw different points.
const names = at => frame.views[at].tips ? parsed(frame.views[at].tips[0]).slice(1) : [];

function light(point) {
  lit = point;
  document.querySelector(".ring")?.remove();
  const row = point ? names(point.chart).indexOf(point.name) : -1, tip = byId("tip");
  tip.hidden = row < 0;
  if (tip.hidden) return;
  const view = frame.views[point.chart], chart = charts[point.chart];
  const [x, y] = parsed(view.places)[row];
  chart.insertAdjacentHTML("beforeend", `<circle class="ring" cx="${x}" cy="${y}" r="12"/>`);
  const lines = view.tips.map(parsed).map(([name, ...cells]) =>
    name ? `${name}\u00a0=\u00a0${cells[row]}   ` : `${cells[row]}\n`);
  tip.textContent = lines.join("").trim();
  const ring = chart.lastChild.getBoundingClientRect(), room = document.documentElement.clientWidth;
  // Above the point, clear of a finger, or else under it.
  const left = Math.max(0, Math.min(ring.left + (ring.width - tip.offsetWidth) / 2, room - tip.offsetWidth));
  const top = ring.top > tip.offsetHeight + 4 ? ring.top - tip.offsetHeight - 4 : ring.bottom + 4;
  Object.assign(tip.style, { left: `${left + scrollX}px`, top: `${top + scrollY}px` });
}

charts.forEach((chart, at) => {
  chart.onpointermove = chart.onpointerdown = event => {
    if (!frame.views[at].tips) return light(null);
    const box = chart.getBoundingClientRect(), zoom = box.width / chart.viewBox.baseVal.width;
    const distances = parsed(frame.views[at].places).map(([x, y]) =>
      Math.hypot(box.left + zoom * x - event.clientX, box.top + zoom * y - event.clientY));
    const least = Math.min(...distances);
    light(least <= REACH ? { chart: at, name: names(at)[distances.indexOf(least)] } : null);
  };
  // A tapped point stays lit, so that its numbers can be watched while a slider moves.
  chart.onpointerleave = event => { if (event.pointerType === "mouse") light(null); };
  chart.onkeydown = event => {
    const move = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") light(null);
    if (!move) return;
    const all = names(at), row = lit?.chart === at ? all.indexOf(lit.name) + move : 0;
    light({ chart: at, name: all.at(row % all.length) });
    event.preventDefault();
  };
});

// The player
const [scrubber] = sliders, last = frames.length - 1;

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
}
function seek(number) {
  pause();
  scrubber.value = number;
  show();
}
function playFrom(number) {
  seek(number);
  if (number >= last) return;
  byId("play").textContent = "Pause";
  timer = setTimeout(() => playFrom(number + 1), 1000 / (speed * byId("pace").value));
}
const step = count => seek(scrubber.valueAsNumber + count);
const toggle = () => timer === null ? playFrom(scrubber.valueAsNumber % last || 0) : pause();

if (speed) {
  byId("transport").hidden = false;
  byId("restart").onclick = () => seek(0);
  byId("back").onclick = () => step(-1);
  byId("play").onclick = toggle;
  byId("step").onclick = () => step(1);
  byId("end").onclick = () => seek(last);
  document.onkeydown = event => {
    if (event.defaultPrevented || event.target === byId("pace")) return;
    if (event.key === " " && event.target.tagName !== "BUTTON") toggle();
    else if (event.key === "ArrowLeft") step(-1);
    else if (event.key === "ArrowRight") step(1);
    else return;
    event.preventDefault();
  };
}

const sum = numbers => numbers.reduce((total, each) => total + each, 0);
const tallest = Math.max(...columns.map(sizes => sum(sizes.map(size => size[1]))));
document.body.style.setProperty("--shape", sum(columns.map(sizes => sizes[0][0])) / tallest);
// In a frame of a page from the same site, the frame takes this page's height.
if (window.frameElement) {
  document.body.style.setProperty("--height", `${parent.innerHeight}px`);
  const fit = () => { frameElement.style.height = `${document.body.offsetHeight + 2}px`; };
  new ResizeObserver(fit).observe(document.body);
}
show();
