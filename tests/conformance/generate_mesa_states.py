#!/usr/bin/env python3
"""Record the OpenGL states that generate_mesa.py leaves at one value.

    generate_mesa_states.py {opengl_unnormalized,opengl_rescaled,opengl_view} SEED CASES OUTPUT.json

Each case is one of that script's, varied. It needs what that script needs.
"""
import generate_mesa as base
import numpy as np
from generate_mesa import GL, column_major, enum, floats, short, unit

GL.update(MODELVIEW=0x1700, PROJECTION=0x1701, RESCALE_NORMAL=0x803A)


class AnyState(base.FixedFunction):
    OUTPUTS = (*base.FixedFunction.OUTPUTS, "gl_Position")

    def set_state(self, case):
        gl = self.gl
        super().set_state(case)
        gl.switch(enum("normalize"), case["normal_mode"] == "normalize")
        gl.switch(enum("rescale_normal"), case["normal_mode"] == "rescale")
        if "current_color" in case:
            gl.Color4fv(floats(case["current_color"]))
        if "view_matrix" in case:
            gl.LoadMatrixf(floats(case["view_matrix"]))
            for i, light in enumerate(case["lights"]):
                for name in ("position", "spot_direction"):
                    gl.Lightfv(enum("light0") + i, enum(name), floats(light[name]))
            gl.MatrixMode(enum("projection"))
            gl.LoadMatrixf(floats(case["projection_matrix"]))
            gl.MatrixMode(enum("modelview"))
            gl.LoadMatrixf(floats(case["model_matrix"]))

    def run(self, case):
        expected = super().run(case)
        if "view_matrix" in case:
            expected["clip_position"] = self.gl.capture(case, len(self.OUTPUTS))[-1]
        return expected


def with_normals(dice, case, mode):
    """Unless they are normalised, the normals get lengths in eye space that a mesh might have."""
    case["normal_mode"] = mode
    if mode != "normalize":
        matrix = np.linalg.inv(case["model_matrix"].reshape(4, 4)[:3, :3].astype(float))
        if mode == "rescale":
            matrix /= np.linalg.norm(matrix[:, 2])
        case["normals"] = np.array([
            np.round(normal / np.linalg.norm(matrix @ normal) * dice.deal("eye length", [1, 1, 1, 0.5, 0.9, 1.005]), 5)
            for normal in case["normals"]], np.float32)
    return case


def view_case(dice):
    case = with_normals(dice, base.opengl_case(dice), dice.deal("normal mode", ["normalize", "unchanged"]))
    view = dice.model_matrix("rigid", dice.uniform(-5, 5, 3))
    to_world = np.linalg.inv(view)
    for light in case["lights"]:
        light["position"] = np.round(to_world @ light["position"], 5).astype(np.float32)
        light["spot_direction"] = np.round(to_world[:3, :3] @ light["spot_direction"], 5).astype(np.float32)
    case["view_matrix"] = column_major(view)
    case["projection_matrix"] = column_major(base.view_projection(dice, np.zeros(3), -unit(short([0, 0, 1]))))
    if case["color_material"] and dice.deal("no array", [True, True, False]):
        case["current_color"] = case.pop("colors")[0]
    return case


if __name__ == "__main__":
    base.main({
        "opengl_unnormalized": (lambda dice: with_normals(dice, base.opengl_case(dice), "unchanged"), AnyState),
        "opengl_rescaled": (lambda dice: with_normals(dice, base.opengl_case(dice), "rescale"), AnyState),
        "opengl_view": (view_case, AnyState),
    })
