// A bright, lightly clouded day: a sky to reflect, a sun, and a ground that shows only its shadow.
import {
  DataTexture,
  DataUtils,
  DirectionalLight,
  EquirectangularReflectionMapping,
  HalfFloatType,
  LinearFilter,
  MathUtils,
  Mesh,
  PlaneGeometry,
  RGBAFormat,
  ShadowMaterial,
  Vector3,
} from "three";
import type { Scene } from "three";

const towardsSun = new Vector3(-0.45, 0.75, 0.5).normalize();

/** Bright metal shows its shape only by what it reflects, so the sky has a glow round the sun and a dark horizon. */
function skyRadiance(direction: Vector3): Vector3 {
  const ground = new Vector3(0.3, 0.27, 0.23);
  const sky = new Vector3(0.8, 0.82, 0.84).lerp(new Vector3(0.52, 0.6, 0.74), Math.max(direction.y, 0));
  sky.addScaledVector(new Vector3(1.5, 1.42, 1.3), Math.exp(7 * (direction.dot(towardsSun) - 1)));
  const skyline = 0.08 + 0.07 * Math.sin(5 * Math.atan2(direction.z, direction.x));
  return ground.lerp(sky, MathUtils.smoothstep(direction.y, skyline - 0.08, skyline + 0.08));
}

function skyTexture(): DataTexture {
  const [width, height] = [128, 64];
  const texels = new Uint16Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const polar = Math.PI * (1 - (Math.floor(i / width) + 0.5) / height);
    const azimuth = 2 * Math.PI * (0.75 - ((i % width) + 0.5) / width);
    const radiance = skyRadiance(new Vector3().setFromSphericalCoords(1, polar, azimuth));
    texels.set([...radiance, 1].map(DataUtils.toHalfFloat), 4 * i);
  }
  return Object.assign(new DataTexture(texels, width, height, RGBAFormat, HalfFloatType), {
    mapping: EquirectangularReflectionMapping,
    magFilter: LinearFilter,
    minFilter: LinearFilter,
    needsUpdate: true,
  });
}

/** For a model that fits in the unit sphere, and stands at the height `floor`. */
export function addDaylight(scene: Scene, floor: number): void {
  scene.environment = skyTexture();
  scene.environmentIntensity = 0.85;

  const sun = new DirectionalLight(0xfff6ea, 1.7);
  sun.position.copy(towardsSun).multiplyScalar(2);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(1024);
  sun.shadow.normalBias = 0.008;
  sun.shadow.radius = 3;
  Object.assign(sun.shadow.camera, { left: -1.05, right: 1.05, top: 1.05, bottom: -1.05, near: 0.9, far: 5 });

  const ground = new Mesh(new PlaneGeometry(5, 5).rotateX(-Math.PI / 2), new ShadowMaterial({ opacity: 0.22 }));
  ground.position.y = floor - 1e-3;
  ground.receiveShadow = true;
  scene.add(sun, ground);
}
