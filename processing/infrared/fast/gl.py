"""A headless OpenGL 3.3 context through EGL, and the little of OpenGL that the renderer needs. It serves one thread."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError


class NoOpenGl(OverflightError):
    def __init__(self) -> None:
        super().__init__(
            "There is no OpenGL here. Install the graphics driver or, on Debian and Ubuntu, the packages libegl1, "
            "libopengl0, libgl1 and libgl1-mesa-dri. Until then, use the slow renderer: --engine reference."
        )

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return NoOpenGl, ()


@cache
def context() -> Any:
    """The module of OpenGL's functions. A GPU is taken before a software renderer."""
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    try:
        from OpenGL import EGL, GL
        from OpenGL.EGL.EXT.device_enumeration import eglQueryDevicesEXT
        from OpenGL.EGL.EXT.platform_base import eglGetPlatformDisplayEXT
        from OpenGL.EGL.EXT.platform_device import EGL_PLATFORM_DEVICE_EXT

        devices, count = (EGL.EGLDeviceEXT * 16)(), EGL.EGLint()
        eglQueryDevicesEXT(len(devices), devices, ctypes.pointer(count))
    except Exception as error:  # PyOpenGL fails in a different way for each library that is missing.
        raise NoOpenGl from error
    wanted = EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3, EGL.EGL_NONE
    for device in devices[: count.value]:  # Software devices are listed last.
        try:
            display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, None)
            EGL.eglInitialize(display, None, None)
            EGL.eglBindAPI(EGL.EGL_OPENGL_API)
            made = EGL.eglCreateContext(display, EGL.EGLConfig(), EGL.EGL_NO_CONTEXT, (EGL.EGLint * 5)(*wanted))
            EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, made)
        except EGL.EGLError:
            continue
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        GL.glBindVertexArray(GL.glGenVertexArrays(1))
        return GL
    raise NoOpenGl


_FORMATS = {
    ("float32", 4): ("RGBA32F", "RGBA", "FLOAT"),
    ("uint8", 4): ("RGBA8", "RGBA", "UNSIGNED_BYTE"),
    ("uint16", 1): ("R16UI", "RED_INTEGER", "UNSIGNED_SHORT"),
    ("uint32", 1): ("R32UI", "RED_INTEGER", "UNSIGNED_INT"),
    ("float32", 1): ("DEPTH_COMPONENT32F", "DEPTH_COMPONENT", "FLOAT"),
}


class Texture:
    """Of an array with a last axis of 4, or of 1 for whole numbers and depths. Four channels are filtered."""

    def __init__(self, values: Array, empty: bool = False) -> None:
        gl, self.shape, self._type = context(), values.shape, values.dtype
        if max(values.shape) > gl.glGetIntegerv(gl.GL_MAX_TEXTURE_SIZE):
            raise OverflightError("The scene is too large for this OpenGL. Use the reference renderer.")
        stored, *self._given = (getattr(gl, f"GL_{name}") for name in _FORMATS[values.dtype.name, values.shape[2]])
        self.name, data = gl.glGenTextures(1), None if empty else np.ascontiguousarray(values)
        self.bind(0)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, stored, *values.shape[1::-1], 0, *self._given, data)
        filtering = gl.GL_NEAREST if values.dtype.kind == "u" and values.shape[2] == 1 else gl.GL_LINEAR
        settings = {"MIN_FILTER": filtering, "MAG_FILTER": filtering} | dict.fromkeys(
            ("WRAP_S", "WRAP_T"), gl.GL_CLAMP_TO_EDGE
        )
        if stored == gl.GL_DEPTH_COMPONENT32F:
            settings["COMPARE_MODE"] = gl.GL_COMPARE_REF_TO_TEXTURE
        for key, value in settings.items():
            gl.glTexParameteri(gl.GL_TEXTURE_2D, getattr(gl, f"GL_TEXTURE_{key}"), value)

    def bind(self, unit: int) -> None:
        gl = context()
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.name)

    def read(self) -> Array:
        gl, values = context(), np.empty(self.shape, self._type)
        self.bind(0)
        gl.glGetTexImage(gl.GL_TEXTURE_2D, 0, *self._given, values)
        return values

    def __del__(self) -> None:
        if hasattr(self, "name"):
            _unwanted.append(("glDeleteTextures", self.name))


class Target:
    """Some pictures of four floats to draw into, and their depths."""

    def __init__(self, width: int, height: int, pictures: int, depth: bool) -> None:
        gl, self._size = context(), (width, height)
        self.pictures = [Texture(np.empty((height, width, 4), np.float32), empty=True) for _ in range(pictures)]
        self.depths = [Texture(np.empty((height, width, 1), np.float32), empty=True) for _ in range(depth)]
        self._name = gl.glGenFramebuffers(1)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._name)
        slots = [gl.GL_COLOR_ATTACHMENT0 + number for number in range(pictures)]
        for slot, texture in zip([*slots, gl.GL_DEPTH_ATTACHMENT], self.pictures + self.depths, strict=False):
            gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, slot, texture.name, 0)
        gl.glDrawBuffers(max(pictures, 1), slots or [gl.GL_NONE])

    def begin(self) -> None:
        gl = context()
        while _unwanted:
            function, name = _unwanted.pop()
            getattr(gl, function)(1, [name])
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._name)
        gl.glViewport(0, 0, *self._size)
        (gl.glEnable if self.depths else gl.glDisable)(gl.GL_DEPTH_TEST)
        if self.depths:
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_COLOR_BUFFER_BIT)

    def __del__(self) -> None:
        if hasattr(self, "_name"):
            _unwanted.append(("glDeleteFramebuffers", self._name))


class Mesh:
    def __init__(self, attributes: Sequence[Array], faces: Array) -> None:
        gl, rows = context(), np.hstack(attributes).astype(np.float32)
        self._array, self._buffers = gl.glGenVertexArrays(1), gl.glGenBuffers(2)
        gl.glBindVertexArray(self._array)
        kinds = gl.GL_ARRAY_BUFFER, gl.GL_ELEMENT_ARRAY_BUFFER
        for kind, name, data in zip(kinds, self._buffers, (rows, faces.astype(np.uint32)), strict=True):
            gl.glBindBuffer(kind, name)
            gl.glBufferData(kind, data.nbytes, np.ascontiguousarray(data), gl.GL_STATIC_DRAW)
        starts = np.cumsum([0, *(4 * each.shape[1] for each in attributes)]).tolist()
        for number, each in enumerate(attributes):
            gl.glEnableVertexAttribArray(number)
            gl.glVertexAttribPointer(
                number, each.shape[1], gl.GL_FLOAT, False, starts[-1], ctypes.c_void_p(starts[number])
            )

    def draw(self, first: int, count: int) -> None:
        gl = context()
        gl.glBindVertexArray(self._array)
        gl.glDrawElements(gl.GL_TRIANGLES, 3 * count, gl.GL_UNSIGNED_INT, ctypes.c_void_p(12 * first))

    def __del__(self) -> None:
        if hasattr(self, "_buffers"):
            _unwanted.extend([("glDeleteVertexArrays", self._array), *(("glDeleteBuffers", n) for n in self._buffers)])


_unwanted: list[tuple[str, int]] = []
"""The collector may run in any thread, so they are deleted before the next drawing."""


class Program:
    def __init__(self, vertex: str, fragment: str, constants: Mapping[str, float]) -> None:
        gl, folder = context(), Path(__file__).parent
        head = "#version 330 core\n" + "".join(f"#define {name} {value!r}\n" for name, value in constants.items())
        self._name = gl.glCreateProgram()
        for kind, name in ((gl.GL_VERTEX_SHADER, vertex), (gl.GL_FRAGMENT_SHADER, fragment)):
            gl.glShaderSource(shader := gl.glCreateShader(kind), head + (folder / f"{name}.glsl").read_text())
            gl.glCompileShader(shader)
            assert gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS), gl.glGetShaderInfoLog(shader)
            gl.glAttachShader(self._name, shader)
        gl.glLinkProgram(self._name)
        assert gl.glGetProgramiv(self._name, gl.GL_LINK_STATUS), gl.glGetProgramInfoLog(self._name)

    def use(self, **uniforms: Any) -> None:
        """Each is a texture, a 4 x 4 matrix, or rows of 1 to 4 floats."""
        gl, unit = context(), 0
        gl.glUseProgram(self._name)
        for name, value in uniforms.items():
            where = gl.glGetUniformLocation(self._name, name)
            if isinstance(value, Texture):
                value.bind(unit := unit + 1)
                gl.glUniform1i(where, unit)
            elif name.endswith("_from_site"):
                gl.glUniformMatrix4fv(where, 1, True, np.ascontiguousarray(value, np.float32))
            else:
                rows = np.ascontiguousarray(np.atleast_2d(value), np.float32)
                getattr(gl, f"glUniform{rows.shape[1]}fv")(where, len(rows), rows)
