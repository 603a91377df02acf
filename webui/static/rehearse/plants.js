// Trees and shrubs: those of one shape are drawn at once, and the nearest get the most detail.
import { Color, CylinderGeometry, Frustum, Group, InstancedMesh, LinearSRGBColorSpace, Matrix4, Quaternion, Sphere, Vector3 } from "three";
import { look } from "./looks.js";

const FINE_RADII = [22, 60]; // How many of its own radii away a plant drops to the next level.
const GOLDEN = 2.39996, SPRIG_GAIN = 1.08, BARK = new Color(0.38, 0.31, 0.25), TRUNK_TRIANGLES = 14;
const UP = new Vector3(0, 1, 0), WHITE = new Color(1, 1, 1);

export class Plants extends Group {
  #plants;
  #trunks;

  constructor(meshes, plants) {
    super();
    const instanced = (geometry, material, count) => {
      const mesh = Object.assign(new InstancedMesh(geometry, material, count), { frustumCulled: false });
      mesh.setColorAt(0, WHITE);
      this.add(mesh);
      return mesh;
    };
    const assets = {};
    for (const { geometry, material, userData: { asset, level } } of meshes) {
      const count = plants.filter((plant) => plant.asset === asset).length;
      const mesh = instanced(geometry, look("plant", material.map, material.color.clone().convertLinearToSRGB()), count);
      ((assets[asset] ??= [])[level] ??= []).push(mesh);
    }
    const trunk = new CylinderGeometry(0.3, 1.1, 1, TRUNK_TRIANGLES / 2, 1, true).translate(0, 0.47, 0);
    this.#trunks = instanced(trunk, look("built", null, BARK), Math.max(plants.length, 1));
    this.#plants = plants.map(({ id, at: [east, north, up], asset, height_m, radius_m, colour, trunk }) => {
      const foot = new Vector3(east, up, -north), turn = new Quaternion().setFromAxisAngle(UP, GOLDEN * id);
      const placed = (radiusM, heightM) => new Matrix4().compose(foot, turn, new Vector3(radiusM, heightM, radiusM));
      const ours = !asset.startsWith("own-");
      return {
        levels: assets[asset],
        sphere: new Sphere(foot.clone().addScaledVector(UP, height_m / 2), Math.hypot(radius_m, height_m / 2)),
        crown: placed(radius_m, height_m),
        trunk: ours && trunk && placed(trunk.radius_m, trunk.height_m),
        tint: ours ? new Color().setStyle(colour, LinearSRGBColorSpace).multiplyScalar(SPRIG_GAIN) : WHITE,
      };
    });
  }

  // For what `camera` sees, in the detail that suits `eye`, within so many triangles.
  choose(camera, eye, triangles) {
    const frustum = new Frustum().setFromProjectionMatrix(camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse));
    const seen = this.#plants.filter(({ sphere }) => frustum.intersectsSphere(sphere));
    for (const plant of seen) plant.radii = plant.sphere.center.distanceTo(eye) / plant.sphere.radius;
    seen.sort((a, b) => a.radii - b.radii);
    const cost = (parts) => parts.reduce((sum, { geometry }) => sum + geometry.index.count / 3, 0);
    const put = (mesh, matrix, tint) => {
      mesh.setMatrixAt(mesh.count, matrix);
      mesh.setColorAt(mesh.count++, tint);
    };
    for (const mesh of this.children) mesh.count = 0;
    let spare = seen.reduce((left, { levels }) => left - cost(levels.at(-1)), triangles);
    for (const { levels, radii, crown, trunk, tint } of seen) {
      const level = FINE_RADII.filter((limit) => radii > limit).length, wanted = levels[level] ?? levels.at(-1);
      const more = cost(wanted) - cost(levels.at(-1)) + TRUNK_TRIANGLES, fits = more <= spare;
      for (const mesh of fits ? wanted : levels.at(-1)) put(mesh, crown, tint);
      if (trunk && (fits || radii < FINE_RADII[0])) put(this.#trunks, trunk, WHITE);
      if (fits) spare -= more;
    }
    for (const mesh of this.children) {
      mesh.visible = mesh.count > 0;
      mesh.instanceMatrix.needsUpdate = mesh.instanceColor.needsUpdate = true;
    }
  }
}
