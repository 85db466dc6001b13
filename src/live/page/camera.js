// Moves the camera. It is the scene's own until something here changes it.
import { clamp } from "./dom.js";
import { news, on, wish, wishes } from "./link.js";

const add = (a, b, scale = 1) => a.map((value, i) => value + scale * b[i]);
const times = (a, scale) => a.map((value) => value * scale);
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const cross = (a, b) => [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
const unit = (a) => times(a, 1 / (Math.hypot(...a) || 1));
const STEEPEST = 1.56;

export const camera = () => ({ ...news.scene.camera, ...wishes.camera });
export const distance = () => Math.hypot(...add(camera().target, camera().eye, -1));
export const setCamera = (changes) => wish({ camera: { ...wishes.camera, ...changes } });

function axes() {
  const { eye, target, up, isMirrored } = camera();
  const forward = unit(add(target, eye, -1));
  const level = unit(cross(up, forward));
  return { forward, right: times(level, isMirrored ? -1 : 1), top: cross(forward, level), ahead: cross(level, up) };
}

// In radians, to the right and downward.
export function turn(across, down, aboutEye) {
  const { eye, target, up } = camera();
  const { forward, right, ahead } = axes();
  const pitch = clamp(Math.asin(clamp(dot(forward, up), -1, 1)) - down, -STEEPEST, STEEPEST);
  const heading = add(times(ahead, Math.cos(across)), right, Math.sin(across));
  const reach = times(add(times(heading, Math.cos(pitch)), up, Math.sin(pitch)), distance());
  setCamera(aboutEye ? { eye, target: add(eye, reach) } : { eye: add(target, reach, -1), target });
}

// To the right, upward and forward, in distances to the target.
export function slide(across, upward, onward) {
  const { forward, right, top } = axes();
  const step = times(add(add(times(right, across), top, upward), forward, onward), distance());
  setCamera({ eye: add(camera().eye, step), target: add(camera().target, step) });
}

export function dolly(factor) {
  const { target } = camera();
  setCamera({ eye: add(target, axes().forward, -factor * distance()), target });
}

export function focusOn({ ray, distance: along }) {
  const { eye, focus } = camera();
  const { forward } = axes();
  const depth = dot(add(add(ray.eye, ray.direction, along), eye, -1), forward);
  setCamera({ eye, target: add(eye, forward, Math.abs(depth)), ...focus && depth > 0 ? { focus: depth } : {} });
  return depth;
}

// An edit of the camera in the file wins over the page's.
let own = null;
on("scene", ({ camera: { eye, forward, fov, focus, aperture } }) => {
  const latest = JSON.stringify([eye, forward, fov, focus, aperture]);
  if (own && own !== latest && wishes.camera) {
    wish({ camera: null });
  }
  own = latest;
});
