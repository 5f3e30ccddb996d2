// Making elements. Strings always become text; only `picture` takes markup, and only the markup
// that the board renderer has escaped.

export const byId = (id) => document.getElementById(id);
export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** `el("li.row.open", {title: "…"}, child, …)`. The properties are optional; empty children drop out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

export function picture(markup, viewBox, className) {
  const svg = shape("svg", { viewBox, class: className, "aria-hidden": "true" });
  svg.innerHTML = markup;
  return svg;
}

/** A side's colour with its band, which tells it without the colour. */
export function flag(side) {
  const cloth = `<path d="M-24,-14h48v40h-48z" fill="${side.colour}"/>`;
  return picture(`${cloth}<g transform="scale(1,1.6)">${side.band}</g>`, "-24 -14 48 40", "flag");
}

export function chip(label, chosen, properties) {
  const button = el("button.chip", properties, label);
  button.setAttribute("aria-pressed", chosen);
  return button;
}

export function menu(label, options, value, choose) {
  const items = options.map(([word, text]) => el("option", { value: word }, text));
  const select = el("select", { onchange: () => choose(select.value) }, items);
  select.setAttribute("aria-label", label);
  select.value = value;
  return select;
}

/** Like `fill`, but the keyboard's focus goes on to the control that takes the old one's place. */
export function refill(element, ...children) {
  const sign = (control) =>
    control.id || control.getAttribute("aria-label") || control.labels?.[0]?.textContent;
  const key = (control) => `${control.tagName} ${sign(control) || control.textContent}`;
  const held = element.contains(document.activeElement) && key(document.activeElement);
  fill(element, children);
  const controls = held ? [...element.querySelectorAll("button, select, input, summary")] : [];
  controls.find((control) => key(control) === held)?.focus();
  return element;
}

/** Acts on keys, except those that a field, a button or a dialog has a use for. */
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const typing = event.target.matches("input[type=text], select, textarea") && key !== "Escape";
    const pressing = event.target.matches("button, summary, input[type=checkbox]") && key === " ";
    const entering = event.target.matches("a, button, summary") && key === "Enter";
    if (event.ctrlKey || event.metaKey || event.altKey || typing || pressing || entering) return;
    if (!Object.hasOwn(actions, key) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    actions[key](event);
  });
}

// A button that was clicked lets go of the focus, so that Space and Enter keep their usual work.
document.addEventListener("click", (event) => {
  if (event.detail) event.target.closest("button, summary")?.blur();
});
