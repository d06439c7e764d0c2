// The elements that every view is made of. A string only ever becomes a text node.

const $ = (selector) => document.querySelector(selector);
const block = (id) => JSON.parse(document.getElementById(id).textContent);

const round = (number) => Math.round(number * 100) / 100;
const percent = (share) => `${Math.round(share * 100)}%`;
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Appends nodes, texts and lists of them. Null, false and "" are left out. */
function fill(parent, ...children) {
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) parent.append(child);
  }
  return parent;
}

/** `shape` is a tag with its classes, such as "td.number". */
function el(shape, ...children) {
  const [tag, ...classes] = shape.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, children);
}

function button(look, action, ...children) {
  return Object.assign(el(`button.${look}`, children), { type: "button", onclick: action });
}

const badge = (verdict) => el(`span.badge.${verdict}`, verdict);
const quiet = (...children) => el("span.quiet", children);
const bullets = (texts) => texts.length > 0 && el("ul", texts.map((text) => el("li", text)));

function meter(share, isAlarming) {
  const bar = el(isAlarming ? "span.alarming" : "span");
  bar.style.width = percent(Math.min(share, 1));
  return el("span.meter", bar);
}

function table(headings, rows) {
  const head = el("thead", el("tr", headings.map((heading) => el("th", heading))));
  const body = el("tbody", rows.map((cells) => el("tr", cells.map((cell) => el("td", cell)))));
  return el("div.scrolls", el("table", head, body));
}

/** Draws the first items into `parent`, and returns a button that draws the rest. */
function firstOf(limit, items, draw, parent) {
  parent.replaceChildren(...items.slice(0, limit).map(draw));
  if (items.length <= limit) return null;
  const more = button("plain.more", showRest, `Show all ${items.length}`);
  function showRest() {
    fill(parent, items.slice(limit).map(draw));
    // The focus would be lost with the button.
    if (document.activeElement === more) {
      const next = parent.children[limit];
      next.tabIndex = -1;
      next.focus();
    }
    more.remove();
  }
  return more;
}

function shortList(limit, items, draw) {
  const list = el("ul.rows");
  return [list, firstOf(limit, items, (item) => el("li", draw(item)), list)];
}

