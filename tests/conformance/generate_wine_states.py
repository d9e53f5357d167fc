#!/usr/bin/env python3
"""Record Direct3D 9's whole vertex stage: generate_wine_states.py SEED CASES OUTPUT.json

Each case is one of generate_wine.py's, with a view, a projection, a viewport, fog, and normals that
may not be normalised. It needs what that script needs.
"""
import generate_wine as base
import numpy as np
from generate_wine import short


def varied(scenes, case):
    """What was camera space stays so: the world and the lights go back through the new view."""
    view = scenes.world("rigid", scenes.uniform(-5, 5, 3))
    view[:3, :3] = np.round(np.linalg.qr(view[:3, :3])[0], 7)
    to_world, world_view = np.linalg.inv(view), np.reshape(case["world_matrix"], (4, 4)).T
    for light in case["lights"]:
        light["position"] = np.round(to_world @ [*light["position"], 1], 5)[:3].tolist()
        light["direction"] = np.round(to_world[:3, :3] @ light["direction"], 5).tolist()
    case["world_matrix"] = np.round(to_world @ world_view, 6).T.ravel().tolist()
    case["view_matrix"] = view.T.ravel().tolist()

    zoom, near, far = scenes.uniform(1, 2.5), 0.25, 50
    case["projection_matrix"] = short(
        [0.75 * zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, far / (far - near), 1, 0, 0, near * far / (near - far), 0])
    case["viewport"] = [*scenes.rng.integers([0, 0, 20, 20], [20, 20, 44, 44]).tolist(), *scenes.deal("depths", [(0, 1), (0.25, 0.75)])]

    states = case["render_states"]
    states.update(
        normalize_normals=scenes.deal("normalize", [True, False]), fog_enable=scenes.deal("fog", [True, True, False]),
        fog_vertex_mode=scenes.deal("fog mode", ["exp", "exp2", "linear"]), range_fog_enable=scenes.deal("range fog", [True, False]),
        fog_start=short(scenes.uniform(1, 4)), fog_end=short(scenes.uniform(5, 9)), fog_density=short(scenes.uniform(0.05, 0.3)))
    if not states["normalize_normals"]:
        matrix = np.linalg.inv(world_view[:3, :3])
        case["normals"] = [
            np.round(normal / np.linalg.norm(normal @ matrix) * scenes.deal("eye length", [1, 1, 0.5, 0.9, 1.01, 1.5]), 5).tolist()
            for normal in np.array(case["normals"])]
    return case


if __name__ == "__main__":
    base.main("direct3d9_view", varied)
