// The renderer, the lights and the level. The Go client collides with the same glTF file.

import type { Game, Level } from '@surefoot-go/client';
import {
  Box3, DirectionalLight, Fog, Group, HemisphereLight, MathUtils, Mesh, NeutralToneMapping,
  type Object3D, type PerspectiveCamera, Scene, Vector3, WebGLRenderer,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import levelUrl from '../game/level.glb?url';
import type { Types } from './game';

/** Shadows are cast within so many metres of the origin. */
const SHADOW_REACH = 42;
const WARM_UP_FRAMES = 3;

export class World {
  readonly scene = new Scene();
  readonly renderer: WebGLRenderer;
  /** The level's nodes, by the names that they have in the file. */
  readonly #nodes = new Map<string, Object3D>();
  #bodies: Group[] = [];
  readonly #pixelRatio: number;

  /** isPlain is for a machine with no GPU. */
  constructor(canvas: HTMLCanvasElement, isPlain: boolean) {
    this.renderer = new WebGLRenderer({ canvas, alpha: true, antialias: !isPlain });
    this.renderer.shadowMap.enabled = !isPlain;
    this.renderer.toneMapping = NeutralToneMapping;
    this.#pixelRatio = isPlain ? 0.5 : Math.min(devicePixelRatio, 2);

    const sun = new DirectionalLight(0xfff0d8, 2.2);
    sun.position.set(-30, 45, 24);
    sun.castShadow = true;
    sun.shadow.mapSize.set(2048, 2048);
    sun.shadow.bias = -0.0012;
    sun.shadow.radius = 2;
    Object.assign(sun.shadow.camera, { left: -SHADOW_REACH, right: SHADOW_REACH, top: SHADOW_REACH, bottom: -SHADOW_REACH, far: 120 });
    this.scene.add(sun, new HemisphereLight(0xcfe6ff, 0xd8c8b4, 1.9));
    this.scene.fog = new Fog(0xd8ecf8, 30, 170);
  }

  async load(): Promise<void> {
    const { scene } = await new GLTFLoader().loadAsync(levelUrl);
    scene.traverse((node) => {
      this.#nodes.set(node.userData.name, node);
      if (node instanceof Mesh) node.castShadow = node.receiveShadow = true;
    });
    this.scene.add(scene);
  }

  /** Puts the node of each platform or door in a group whose origin is that of its body. */
  bindBodies(level: Level): void {
    this.#bodies = level.bodies.map(({ name, mesh }) => {
      const node = this.#nodes.get(name);
      if (!node) throw new Error(`the level has no node named ${name}`);
      const inOwnSpace = mesh.reduce((box, { positions }) => box.union(new Box3().setFromArray(positions)), new Box3());
      const group = new Group();
      new Box3().setFromObject(node, true).getCenter(group.position).sub(inOwnSpace.getCenter(new Vector3()));
      this.scene.add(group);
      return group.attach(node);
    });
  }

  /** Draws a few frames, with a sample of whatever will be added later. A hidden tab has no frames to wait for. */
  async warmUp(camera: PerspectiveCamera, sample: Object3D): Promise<void> {
    this.scene.add(sample);
    for (let frame = 0; frame < WARM_UP_FRAMES; frame++) {
      this.#render(camera);
      await new Promise((resolve) => {
        requestAnimationFrame(resolve);
        document.addEventListener('visibilitychange', resolve, { once: true });
        if (document.hidden) resolve(undefined);
      });
    }
    this.scene.remove(sample);
  }

  draw(game: Game<Types>, camera: PerspectiveCamera): void {
    for (let i = 0; i < this.#bodies.length; i++) {
      const group = this.#bodies[i], body = game.bodies[i];
      group.position.copy(body.position);
      group.rotation.y = MathUtils.degToRad(body.yaw);
      group.visible = body.on;
    }
    this.#render(camera);
  }

  #render(camera: PerspectiveCamera): void {
    const canvas = this.renderer.domElement;
    const width = Math.floor(canvas.clientWidth * this.#pixelRatio), height = Math.floor(canvas.clientHeight * this.#pixelRatio);
    if (canvas.width !== width || canvas.height !== height) this.renderer.setSize(width, height, false);
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
    this.renderer.render(this.scene, camera);
  }
}
