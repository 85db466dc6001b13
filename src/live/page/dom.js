// Small aids for building the page. All text goes in as text, never as markup.
export const byId = (id) => document.getElementById(id);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const rounded = (value, digits = 3) => (Math.abs(value) < 1e5 ? String(Number(value.toPrecision(digits)))
  : value.toExponential(0).replace("+", ""));

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A control that is made again under the pointer would end the drag, so that waits for a change in its `outline`.
export const drawnAs = new Map();
export function fill(id, outline, makeRows) {
  if (drawnAs.get(id) !== JSON.stringify(outline)) {
    drawnAs.set(id, JSON.stringify(outline));
    byId(id).replaceChildren(...makeRows());
  }
}

export function press(button, isPressed) {
  button.setAttribute("aria-pressed", isPressed);
  return button;
}

const toSrgb = (value) => (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);

// From one linear value, or three.
export function hexColor(linear) {
  const bytes = [0, 1, 2].map((i) => Math.round(255 * toSrgb(clamp(linear[i % linear.length], 0, 1))));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

// A place as FILE:LINE, without its folders.
export function showPlace(id, place) {
  Object.assign(byId(id), { textContent: place.split("/").slice(-2).join("/"), title: place });
}

let toastTimer;
export function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { byId("toast").hidden = true; }, 5000);
}

export async function copy(text, remark = "") {
  const wasCopied = await navigator.clipboard.writeText(text).then(() => true, () => false);
  toast(`${wasCopied ? "Copied" : "The browser refused to copy"}: ${text.slice(0, 600)}${remark}`);
}

export function download(name, address) {
  element("a", { download: name, href: address }).click();
}
