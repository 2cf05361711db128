// Draws one model, and lets the user look round it.
import { Box3, Group, MathUtils, PerspectiveCamera, Scene, Spherical, Vector3, WebGLRenderer } from "three";
import type { Object3D } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { keyYears, setAge } from "./ages-material.ts";
import { addDaylight } from "./daylight.ts";

export interface View {
  years: number;
  /** The share of the width, from the left, that shows the first age. */
  wipe: number;
}

const restMilliseconds = 500;
const firstDirection = new Spherical(1, MathUtils.degToRad(76), MathUtils.degToRad(25));

export class Viewer {
  readonly keyYears: number[];
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera(30, 1, 0.01, 100);
  readonly #orbit: OrbitControls;
  readonly #model = new Group();
  readonly #halfSize: Vector3;
  #view: View = { years: 0, wipe: 0 };
  #hasHoles = false;
  #isAsked = false;
  #refinement: number | undefined;

  constructor(context: WebGL2RenderingContext, asset: Object3D) {
    const canvas = context.canvas as HTMLCanvasElement;
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.setClearAlpha(0);
    Object.assign(this.#renderer.shadowMap, { enabled: true, autoUpdate: false, needsUpdate: true });

    const bounds = new Box3().setFromObject(asset, true);
    this.#halfSize = bounds.getSize(new Vector3()).normalize();
    asset.position.sub(bounds.getCenter(new Vector3()));
    this.#model.add(asset).scale.setScalar(2 / bounds.getSize(new Vector3()).length());
    this.keyYears = keyYears(asset);
    setAge(asset, 0);
    asset.traverse((part) => {
      part.castShadow = part.receiveShadow = true;
      this.#hasHoles ||= part.customDepthMaterial !== undefined;
    });
    this.#scene.add(this.#model);
    addDaylight(this.#renderer, this.#scene, -this.#halfSize.y);

    this.#orbit = Object.assign(new OrbitControls(this.#camera, canvas), {
      minDistance: 0.15,
      maxDistance: 30,
      maxTargetRadius: 1,
      zoomToCursor: true,
    });
    this.#orbit.addEventListener("change", () => this.#askForFrame());
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer.shadowMap.needsUpdate = true;
      this.#askForFrame();
    });
  }

  show(view: View): void {
    this.#view = { ...view };
    this.#askForFrame();
  }

  /** Goes back to the first view, which holds the whole model. */
  frameModel(): void {
    this.#resize();
    const { x, y, z } = this.#halfSize;
    const radius = Math.hypot(x, z);
    const slope = Math.tan(MathUtils.degToRad(this.#camera.fov / 2));
    const height = y * Math.sin(firstDirection.phi) + radius * Math.cos(firstDirection.phi);
    const distance = 1.06 * Math.max(height / slope, radius / (slope * this.#camera.aspect)) + radius / 2;
    this.#orbit.target.setScalar(0);
    this.#camera.position.setFromSpherical(firstDirection).multiplyScalar(distance);
    this.#orbit.update();
  }

  /** Turns the camera by angles in radians, and multiplies its distance. */
  move(right: number, down: number, distance: number): void {
    const place = new Spherical().setFromVector3(this.#camera.position.clone().sub(this.#orbit.target));
    place.set(place.radius * distance, place.phi + down, place.theta + right).makeSafe();
    this.#camera.position.setFromSpherical(place).add(this.#orbit.target);
    this.#orbit.update();
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    this.#camera.aspect = clientWidth / Math.max(clientHeight, 1);
    this.#camera.updateProjectionMatrix();
    this.#askForFrame();
  }

  /**
   * Nothing is drawn while nothing changes. With no multisampling, a view that rests is drawn again with more pixels.
   * The canvas is busy until it shows the last picture of what was asked for.
   */
  #askForFrame(): void {
    if (this.#isAsked) return;
    this.#isAsked = true;
    clearTimeout(this.#refinement);
    const canvas = this.#renderer.domElement;
    canvas.ariaBusy = "true";
    const finish = (pixelRatio: number): void => {
      this.#draw(pixelRatio);
      canvas.ariaBusy = "false";
    };
    requestAnimationFrame(() => {
      this.#isAsked = false;
      if (this.#renderer.getContextAttributes()?.antialias) return finish(Math.min(devicePixelRatio, 2));
      this.#draw(1);
      // The next frame comes only once this one is on the screen.
      requestAnimationFrame(() => {
        if (!this.#isAsked) this.#refinement = window.setTimeout(finish, restMilliseconds, 2);
      });
    });
  }

  #draw(pixelRatio: number): void {
    const renderer = this.#renderer;
    const canvas = renderer.domElement;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (canvas.width !== Math.floor(width * pixelRatio) || canvas.height !== Math.floor(height * pixelRatio)) {
      renderer.setDrawingBufferSize(width, height, pixelRatio);
    }
    const edge = Math.round(this.#view.wipe * width);
    renderer.setScissorTest(true);
    for (const [left, right, years] of [
      [0, edge, this.keyYears[0]],
      [edge, width, this.#view.years],
    ]) {
      if (left === right) continue;
      setAge(this.#model, years);
      renderer.shadowMap.needsUpdate ||= this.#hasHoles;
      renderer.setScissor(left, 0, right - left, height);
      renderer.render(this.#scene, this.#camera);
    }
  }
}
