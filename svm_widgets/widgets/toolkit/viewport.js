// Fits an explorer to its host by measuring the page, so that it needs nothing of the host's own.

// In full screen, everything is scaled as if the screen were this many pixels.
const LECTURE = { width: 1120, height: 630 };
// What a host leaves free around an output, and what a browser's own bars take of the screen.
const PADDING = 16;
const BROWSER_BARS = 260;
const CELL = 90;
// The end of a menu entry that cannot be chosen; ipywidgets cannot disable one.
const UNAVAILABLE = /(\(does\snot\sapply\)|──)$/;

function* ancestors(node) {
  while ((node = node.parentElement ?? node.getRootNode().host)) yield node;
}

// The part of the page that scrolls. A host's frame may be far taller than the screen, or grow
// with its content, so inside a frame only the screen says how much room there is.
function scroller(root) {
  const scrolls = (node) => /auto|scroll/.test(getComputedStyle(node).overflowY);
  const above = [...ancestors(root)].filter((node) => scrolls(node) && node.clientHeight);
  return above.findLast((node) => node.clientHeight < innerHeight && node.clientHeight > innerHeight / 2);
}

function roomFor(root) {
  if (window !== top) return screen.availHeight - BROWSER_BARS;
  const room = (scroller(root)?.clientHeight ?? innerHeight) - PADDING;
  // A tall window also keeps the cell's few lines of code in sight.
  return Math.max(room - CELL, Math.min(room, LECTURE.height));
}

function background(root) {
  for (const node of ancestors(root)) {
    const [r, g, b, alpha = 1] = getComputedStyle(node).backgroundColor.match(/[\d.]+/g).map(Number);
    if (alpha > 0.5) return [r, g, b];
  }
  // A transparent frame shows its host's colour, which only the colour of its text gives away.
  const ink = getComputedStyle(root.parentElement).color.match(/[\d.]+/g).map(Number);
  return ink[1] > 128 ? [30, 30, 30] : [255, 255, 255];
}

function follow(root, signal) {
  const on = (target, type, listener, capture) =>
    target.addEventListener(type, listener, { signal, capture });
  const watch = (observer, ...options) => {
    observer.observe(...options);
    on(signal, "abort", () => observer.disconnect());
  };
  const isFull = () => document.fullscreenElement === root;

  // bqplot measures a figure in screen pixels, and would scale a zoomed one twice.
  const unzoomFigures = () => {
    for (const figure of root.querySelectorAll(".bqplot.figure")) {
      figure.getBoundingClientRect = function () {
        const { x, y } = Element.prototype.getBoundingClientRect.call(this);
        return new DOMRect(x, y, this.offsetWidth, this.offsetHeight);
      };
    }
  };
  const newFigures = new MutationObserver(unzoomFigures);

  const fit = () => {
    if (!root.offsetWidth) return;
    const zoom = isFull() ? Math.max(1, Math.min(innerWidth / LECTURE.width, innerHeight / LECTURE.height)) : 1;
    root.style.zoom = zoom === 1 ? "" : zoom;
    root.style.setProperty("--svmw-room", `${isFull() ? innerHeight / zoom - PADDING : roomFor(root)}px`);
    const [r, g, b] = background(root);
    root.style.setProperty("--svmw-paper", `rgb(${r} ${g} ${b})`);
    root.toggleAttribute("data-svmw-dark", 0.3 * r + 0.59 * g + 0.11 * b < 128);
  };
  fit();
  on(window, "resize", fit);
  watch(new ResizeObserver(() => requestAnimationFrame(fit)), root);
  // A host switches its theme by an attribute, and may load the theme's style sheet after that.
  for (const node of [document.documentElement, document.body]) {
    watch(new MutationObserver(fit), node, { attributes: true });
  }
  on(document, "load", fit, true);

  on(root, "fullscreenchange", () => {
    if (isFull()) newFigures.observe(root, { childList: true, subtree: true });
    else newFigures.disconnect();
    unzoomFigures();
    fit();
  });
  root.toggleAttribute("data-svmw-no-full-screen", !document.fullscreenEnabled);
  on(root, "click", ({ target }) => {
    if (target.closest(".svmw-full-screen")) isFull() ? document.exitFullscreen() : root.requestFullscreen();
  });

  // A note that appears during a drag must not resize the chart under the hand.
  on(root, "pointerdown", ({ target }) => {
    const main = root.querySelector(".svmw-main");
    if (!main || target.closest("button, select")) return;
    main.style.flex = `0 0 ${main.offsetHeight}px`;
    const release = new AbortController();
    for (const type of ["pointerup", "pointercancel"]) {
      const end = () => (release.abort(), (main.style.flex = ""));
      window.addEventListener(type, end, { signal: release.signal, capture: true });
    }
  }, true);

  // A control's keys are not the notebook's, and Escape or a click elsewhere closes More.
  const closeMore = () => root.querySelector(".svmw-more-button.mod-active")?.click();
  on(root, "keydown", (event) => {
    if (event.key === "Escape") closeMore();
    if (event.key.startsWith("Arrow")) event.stopPropagation();
  });
  on(root, "pointerdown", ({ target }) => {
    if (target.closest(".svmw-side, .svmw-words")) closeMore();
  });
  for (const type of ["pointerdown", "focusin", "keydown"]) {
    on(root, type, ({ target }) => {
      for (const option of target.options ?? []) option.disabled = UNAVAILABLE.test(option.text);
    }, true);
  }
}

function render({ el }) {
  el.classList.add("svmw-sensor");
  const controller = new AbortController();
  // A widget is rendered before it is attached, and has a size only once it is on the page.
  const attached = new ResizeObserver(() => {
    const root = el.offsetWidth && el.closest(".svmw");
    if (root) {
      attached.disconnect();
      follow(root, controller.signal);
    }
  });
  attached.observe(el);
  return () => {
    attached.disconnect();
    controller.abort();
  };
}

export default patient({ render });
