// Lists the texts and controls under `root` that are clipped, that overlap, or that a click misses.
(root) => {
  const SLACK = 1.5;
  const faults = [];
  const isShown = (node) => node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const parents = function* (node) {
    for (; node && node !== root.parentElement; node = node.parentElement) yield node;
  };
  const pokesOut = (inner, outer) =>
    Math.max(outer.left - inner.left, inner.right - outer.right, outer.top - inner.top, inner.bottom - outer.bottom) > SLACK;

  // What is scrolled out of sight can still be reached, and overlaps nothing.
  const isInSight = (box, node, name) => {
    for (const parent of parents(node)) {
      const overflow = parent === root ? "hidden" : getComputedStyle(parent).overflowY;
      // In full screen a figure reports its size without the zoom; see viewport.js.
      if (overflow === "visible" || !pokesOut(box, Element.prototype.getBoundingClientRect.call(parent))) continue;
      if (/auto|scroll/.test(overflow) && parent.matches(".svmw-body *, .svmw-more, pre, details *")) return false;
      faults.push(`clipped: ${name}`);
      return false;
    }
    return true;
  };

  const items = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode, node = text.parentElement, name = text.data.trim();
    if (!name || node.closest("style, option, title, math") || !isShown(node)) continue;
    const range = document.createRange();
    range.selectNodeContents(text);
    for (const { left, right, top, bottom, height, width } of range.getClientRects()) {
      // A line's box is taller than its letters.
      const isUpright = !/rotate\(-?90/.test(node.closest("text")?.getAttribute("transform") ?? "");
      const [dx, dy] = isUpright ? [0, height / 5] : [width / 5, 0];
      const box = { left: left + dx, right: right - dx, top: top + dy, bottom: bottom - dy };
      if (width > 1 && height > 1 && isInSight(box, node, `“${name}”`)) items.push({ box, node, name: `“${name}”`, text });
    }
  }

  const ruler = document.createElement("canvas").getContext("2d");
  const controls = root.querySelectorAll("button, select, input, .noUi-handle");
  for (const node of [...controls].filter(isShown)) {
    const box = node.getBoundingClientRect();
    const chosen = node.selectedOptions?.[0]?.text ?? "";
    const name = `control ${node.textContent && !chosen ? node.textContent : chosen || node.title || node.className}`;
    if (!isInSight(box, node, name)) continue;
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    if (node.closest(".svmw-stage") && !node.contains(document.elementFromPoint(x, y))) faults.push(`unreachable: ${name}`);
    const style = getComputedStyle(node);
    ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const room = node.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    if (ruler.measureText(chosen).width > room + SLACK && chosen) faults.push(`clipped: ${name}`);
    if (!node.closest(".svmw-row-buttons")) items.push({ box, node, name });
  }

  items.forEach((a, at) => {
    for (const b of items.slice(at + 1)) {
      const isPart = (!a.text && a.node.contains(b.node)) || (!b.text && b.node.contains(a.node));
      const across = Math.min(a.box.right, b.box.right) - Math.max(a.box.left, b.box.left);
      const down = Math.min(a.box.bottom, b.box.bottom) - Math.max(a.box.top, b.box.top);
      if (!isPart && across > SLACK && down > SLACK) faults.push(`overlap: ${a.name} and ${b.name}`);
    }
  });
  return [...new Set(faults)];
}
