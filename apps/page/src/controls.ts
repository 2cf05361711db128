// The slider, the play button, the wipe and the keys, which the address follows: page.html#years=30&wipe=0.5
import { MathUtils } from "three";

import type { View, Viewer } from "./viewer.ts";

const playSeconds = 10;

export function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

function ageInWords(years: number): string {
  if (years === 0) return "New";
  const [count, unit] = years < 1 / 12 ? [years * 365.25, "day"] : years < 2 ? [years * 12, "month"] : [years, "year"];
  const shown = unit === "year" && count < 10 ? Number(count.toFixed(1)) : Math.round(count);
  return `${shown} ${unit}${shown === 1 ? "" : "s"}`;
}

export function addCameraKeys(viewer: Viewer): void {
  const turn = Math.PI / 18;
  const actions: Record<string, () => void> = {
    ArrowLeft: () => viewer.move(turn, 0, 1),
    ArrowRight: () => viewer.move(-turn, 0, 1),
    ArrowUp: () => viewer.move(0, turn, 1),
    ArrowDown: () => viewer.move(0, -turn, 1),
    "+": () => viewer.move(0, 0, 0.8),
    "=": () => viewer.move(0, 0, 0.8),
    "-": () => viewer.move(0, 0, 1.25),
    "0": () => viewer.frameModel(),
  };
  addEventListener("keydown", (event) => {
    const isForSlider = event.target instanceof HTMLInputElement && event.key.startsWith("Arrow");
    if (isForSlider || event.ctrlKey || event.metaKey || event.altKey || !(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  });
  element("reset").addEventListener("click", () => viewer.frameModel());
}

export class AgeControls {
  readonly #viewer: Viewer;
  readonly #first: number;
  readonly #last: number;
  readonly #slider = element<HTMLInputElement>("years");
  readonly #wipeSlider = element<HTMLInputElement>("wipe");
  #view: View = { years: 0, wipe: 0 };
  #isComparing = false;
  #playing: number | undefined;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    this.#first = viewer.keyYears[0];
    this.#last = viewer.keyYears.at(-1)!;
    Object.assign(this.#slider, { min: this.#first, max: this.#last });
    element("first").textContent = element("before").textContent = ageInWords(this.#first);
    element("last").textContent = ageInWords(this.#last);
  }

  start(): void {
    element("timeline").hidden = element("compare").hidden = false;
    this.#slider.addEventListener("input", () => {
      this.#pause();
      this.#update({ years: this.#slider.valueAsNumber });
    });
    this.#slider.addEventListener("keydown", (event) => this.#stepByKey(event));
    this.#wipeSlider.addEventListener("input", () => this.#update({ wipe: this.#wipeSlider.valueAsNumber }));
    for (const slider of [this.#slider, this.#wipeSlider]) slider.addEventListener("change", () => this.#writeAddress());
    element("play").addEventListener("click", () => this.#togglePlay());
    element("compare").addEventListener("click", () => {
      this.#isComparing = !this.#isComparing;
      this.#update({ wipe: this.#isComparing ? 0.5 : 0 });
      this.#writeAddress();
    });
    addEventListener("keydown", (event) => {
      if (event.key !== " " || event.target instanceof HTMLButtonElement) return;
      event.preventDefault();
      this.#togglePlay();
    });
    addEventListener("hashchange", () => this.#readAddress());
    this.#readAddress();
  }

  #update(change: Partial<View>): void {
    const { years, wipe } = { ...this.#view, ...change };
    this.#view = { years: MathUtils.clamp(years, this.#first, this.#last), wipe: MathUtils.clamp(wipe, 0, 1) };
    this.#slider.valueAsNumber = this.#view.years;
    this.#slider.ariaValueText = ageInWords(this.#view.years);
    element("age").textContent = element("after").textContent = this.#slider.ariaValueText;
    this.#wipeSlider.valueAsNumber = this.#view.wipe;
    element("compare").ariaPressed = String(this.#isComparing);
    element("divider").hidden = !this.#isComparing;
    document.body.style.setProperty("--wipe", String(this.#view.wipe));
    document.body.style.setProperty("--aged", String((this.#view.years - this.#first) / (this.#last - this.#first)));
    this.#viewer.show(this.#view);
  }

  /** The slider takes any age, and an arrow key moves it by a round number of years. */
  #stepByKey(event: KeyboardEvent): void {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (direction === undefined || event.altKey) return;
    event.preventDefault();
    const step = 10 ** Math.round(Math.log10((this.#last - this.#first) / 100));
    this.#pause();
    this.#update({ years: (Math.round(this.#view.years / step) + direction) * step });
    this.#writeAddress();
  }

  #togglePlay(): void {
    if (this.#playing !== undefined) return this.#pause();
    const from = this.#view.years < this.#last ? this.#view.years : this.#first;
    const start = performance.now();
    const advance = (): void => {
      this.#update({ years: from + ((this.#last - this.#first) * (performance.now() - start)) / (1000 * playSeconds) });
      this.#playing = requestAnimationFrame(advance);
      if (this.#view.years === this.#last) this.#pause();
    };
    element("play").ariaPressed = "true";
    advance();
  }

  #pause(): void {
    if (this.#playing === undefined) return;
    cancelAnimationFrame(this.#playing);
    this.#playing = undefined;
    element("play").ariaPressed = "false";
    this.#writeAddress();
  }

  #readAddress(): void {
    const given = new URLSearchParams(location.hash.slice(1));
    const [years, wipe] = ["years", "wipe"].map((name) => Number.parseFloat(given.get(name) ?? ""));
    this.#isComparing = Number.isFinite(wipe);
    this.#update({ years: Number.isFinite(years) ? years : this.#last, wipe: this.#isComparing ? wipe : 0 });
  }

  #writeAddress(): void {
    const { years, wipe } = this.#view;
    history.replaceState(null, "", `#years=${Number(years.toPrecision(4))}${this.#isComparing ? `&wipe=${wipe}` : ""}`);
  }
}
