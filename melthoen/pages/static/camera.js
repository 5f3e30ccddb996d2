// Panning and zooming. (x, y) is the point of the map in the middle of the viewport.

const FINGER_ZOOM = 0.55;

export class Camera {
  constructor(viewport, sheet) {
    Object.assign(this, { viewport, sheet, x: 0, y: 0, zoom: 1, size: [1, 1] });
    this.onClick = () => {};
    /** Given a press, may return a handler {move, drop} to drag something other than the map. */
    this.onGrab = () => null;
    this.pointers = new Map();
    viewport.addEventListener("pointerdown", (event) => this.press(event));
    viewport.addEventListener("click", (event) => this.click(event));
    addEventListener("pointermove", (event) => this.drag(event));
    addEventListener("pointerup", (event) => this.release(event));
    addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    viewport.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => this.place()).observe(viewport);
  }

  get room() {
    return [this.viewport.clientWidth, this.viewport.clientHeight];
  }

  get leastZoom() {
    return Math.min(this.room[0] / this.size[0], this.room[1] / this.size[1], 1.6);
  }

  pointAt({ clientX, clientY }) {
    const box = this.viewport.getBoundingClientRect();
    return [
      this.x + (clientX - box.left - box.width / 2) / this.zoom,
      this.y + (clientY - box.top - box.height / 2) / this.zoom,
    ];
  }

  place(glide = false) {
    const [[width, height], [across, down]] = [this.size, this.room];
    const zoom = (this.zoom = Math.min(3, Math.max(this.leastZoom, this.zoom)));
    const within = (at, whole, half) =>
      whole < 2 * half ? whole / 2 : Math.min(whole - half + 30, Math.max(half - 30, at));
    this.x = within(this.x, width, across / zoom / 2);
    this.y = within(this.y, height, down / zoom / 2);
    const [left, top] = [across / 2 - this.x * zoom, down / 2 - this.y * zoom].map(Math.round);
    this.sheet.classList.toggle("gliding", glide);
    this.sheet.style.width = `${width * zoom}px`;
    this.sheet.style.height = `${height * zoom}px`;
    this.sheet.style.transform = `translate(${left}px, ${top}px)`;
  }

  pan(across, down, glide = false) {
    this.x += across / this.zoom;
    this.y += down / this.zoom;
    this.place(glide);
  }

  zoomBy(factor, [x, y] = [this.x, this.y]) {
    const old = this.zoom;
    this.isUsers = true;
    this.zoom = Math.min(3, Math.max(this.leastZoom, old * factor));
    this.x = x + ((this.x - x) * old) / this.zoom;
    this.y = y + ((this.y - y) * old) / this.zoom;
    this.place();
  }

  static bounds(points, margin) {
    const [xs, ys] = [points.map((point) => point[0]), points.map((point) => point[1])];
    const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
    return { left, top, right: Math.max(...xs) + margin, bottom: Math.max(...ys) + margin };
  }

  /** Zoom to hold all the points, but never so near that their surroundings are lost. */
  frame(points) {
    if (!points.length) return this.zoomBy(0);
    const { left, top, right, bottom } = Camera.bounds(points, 70);
    [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
    this.zoom = Math.min(this.room[0] / (right - left), this.room[1] / (bottom - top), 1.15);
    this.place();
  }

  /** Go near enough to read the counters, unless the user has chosen a zoom. */
  approach(points) {
    if (points.length && !this.isUsers && this.zoom < 0.95) this.frame(points);
    else this.reveal(points, 130);
  }

  /** On a small screen, go near enough for a finger to hit a hex, and then pan to the points. */
  closeIn([first, ...others]) {
    if (this.isUsers || this.zoom >= FINGER_ZOOM) return;
    [this.x, this.y, this.zoom] = [...first, FINGER_ZOOM];
    this.reveal([first, ...others]);
  }

  /** Pan, no further than it takes to bring the points into view. */
  reveal(points, margin = 42) {
    if (!points.length) return;
    const { left, top, right, bottom } = Camera.bounds(points, margin);
    const toward = (at, low, high, half) => {
      if (low >= at - half && high <= at + half) return at;
      const slack = Math.min(90, half - (high - low) / 2);
      if (slack < 0) return (low + high) / 2;
      return Math.min(low + half - slack, Math.max(high - half + slack, at));
    };
    this.x = toward(this.x, left, right, this.room[0] / this.zoom / 2);
    this.y = toward(this.y, top, bottom, this.room[1] / this.zoom / 2);
    this.place(true);
  }

  press(event) {
    if (event.button || event.target.closest(".over")) return;
    document.activeElement?.blur(); // a figure that has been typed comes first
    this.pointers.set(event.pointerId, event);
    this.pressed = event;
    this.moved = this.pointers.size > 1;
    this.grabbed = this.moved ? null : this.onGrab(event);
  }

  drag(event) {
    const last = this.pointers.get(event.pointerId);
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    const slack = event.pointerType === "touch" ? 12 : 5;
    if (!last || !(this.moved ||= apart(event, this.pressed) > slack)) return;
    this.pointers.set(event.pointerId, event);
    const other = [...this.pointers.values()].find((found) => found !== event);
    if (other) this.zoomBy(apart(event, other) / (apart(last, other) || 1), this.pointAt(other));
    else if (this.grabbed) this.grabbed.move(event);
    else this.pan(last.clientX - event.clientX, last.clientY - event.clientY);
  }

  release(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    if (this.moved) this.grabbed?.drop(event);
  }

  click(event) {
    if (this.pressed && !this.moved && !event.target.closest(".over")) this.onClick(this.pressed);
  }

  wheel(event) {
    if (event.target.closest(".over")) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
    this.zoomBy(Math.exp(-pixels / 600), this.pointAt(event));
  }
}
