"""A headless OpenGL 3.3 context through EGL, and the little of OpenGL that the renderer needs. It serves one thread."""

import ctypes
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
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
        import OpenGL
        from OpenGL import EGL

        OpenGL._configflags.ERROR_CHECKING = False  # Asked after every call, it takes longer than most. See `planes`.
        from OpenGL import GL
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
    ("float16", 1): ("R16F", "RED", "HALF_FLOAT"),
    ("uint8", 4): ("RGBA8", "RGBA", "UNSIGNED_BYTE"),
    ("uint16", 1): ("R16UI", "RED_INTEGER", "UNSIGNED_SHORT"),
    ("uint32", 1): ("R32UI", "RED_INTEGER", "UNSIGNED_INT"),
    ("float32", 1): ("DEPTH_COMPONENT32F", "DEPTH_COMPONENT", "FLOAT"),
}


class Texture:
    """Of an array with a last axis of 4; or of 1 for depths, half floats and whole numbers, which are not filtered."""

    def __init__(
        self, values: Array, empty: bool = False, repeats: bool = False, mipmaps: Sequence[Array] = ()
    ) -> None:
        gl, self.shape, self._type = context(), values.shape, values.dtype
        if max(values.shape) > gl.glGetIntegerv(gl.GL_MAX_TEXTURE_SIZE):
            raise OverflightError("The scene is too large for this OpenGL. Use the reference renderer.")
        stored, *self._given = (getattr(gl, f"GL_{name}") for name in _FORMATS[values.dtype.name, values.shape[2]])
        self.name = gl.glGenTextures(1)
        self.bind(0)
        for level, each in enumerate((values, *mipmaps)):
            data = None if empty else np.ascontiguousarray(each)
            gl.glTexImage2D(gl.GL_TEXTURE_2D, level, stored, *each.shape[1::-1], 0, *self._given, data)
        filtering = gl.GL_NEAREST if values.dtype.kind == "u" and values.shape[2] == 1 else gl.GL_LINEAR
        settings = {"MIN_FILTER": gl.GL_LINEAR_MIPMAP_LINEAR if mipmaps else filtering, "MAG_FILTER": filtering}
        settings |= dict.fromkeys(("WRAP_S", "WRAP_T"), gl.GL_REPEAT if repeats else gl.GL_CLAMP_TO_EDGE)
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

    def __init__(self, width: int, height: int, pictures: int, depth: bool, kind: type = np.float32) -> None:
        gl, self._size = context(), (width, height)
        self.pictures = [Texture(np.empty((height, width, 4), kind), empty=True) for _ in range(pictures)]
        self.depths = [Texture(np.empty((height, width, 1), np.float32), empty=True) for _ in range(depth)]
        self._name = gl.glGenFramebuffers(1)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._name)
        slots = [gl.GL_COLOR_ATTACHMENT0 + number for number in range(pictures)]
        for slot, texture in zip([*slots, gl.GL_DEPTH_ATTACHMENT], self.pictures + self.depths, strict=False):
            gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, slot, texture.name, 0)
        gl.glDrawBuffers(max(pictures, 1), slots or [gl.GL_NONE])

    def begin(self, clear: float | None = 0, depth: float = 1) -> None:
        """Its depths are always cleared, and its pictures unless `clear` is None."""
        gl = context()
        while _unwanted:
            function, name = _unwanted.pop()
            getattr(gl, function)(1, [name])
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._name)
        gl.glViewport(0, 0, *self._size)
        (gl.glEnable if self.depths else gl.glDisable)(gl.GL_DEPTH_TEST)
        if clear is not None:
            gl.glClearColor(*[clear] * 4)
        gl.glClearDepth(depth)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_COLOR_BUFFER_BIT * (clear is not None))

    def planes(self) -> list[Array]:
        if error := context().glGetError():
            raise OverflightError(
                f"OpenGL failed ({error:#x}), perhaps for want of memory. Use the reference renderer."
            )
        return [plane for each in self.pictures for plane in each.read().transpose(2, 0, 1)]

    def __del__(self) -> None:
        if hasattr(self, "_name"):
            _unwanted.append(("glDeleteFramebuffers", self._name))


@contextmanager
def blending(box: Sequence[int], multiply: bool = False) -> Iterator[None]:
    """What is drawn adds to the pictures, or multiplies them, within a left, top, right and bottom."""
    gl, (left, top, right, bottom) = context(), box
    gl.glEnable(gl.GL_BLEND)
    gl.glEnable(gl.GL_SCISSOR_TEST)
    gl.glBlendFunc(*((gl.GL_DST_COLOR, gl.GL_ZERO) if multiply else (gl.GL_ONE, gl.GL_ONE)))
    gl.glScissor(left, top, right - left, bottom - top)
    try:
        yield
    finally:
        gl.glDisable(gl.GL_BLEND)
        gl.glDisable(gl.GL_SCISSOR_TEST)


@contextmanager
def reversed_depths(projection: Array) -> Iterator[Array]:
    """Gives a projection whose depths fall to 0 with range, where floats are dense: so far things keep their order.

    The target's depths must have been cleared to 0. An OpenGL without clip control is only as exact as it usually is.
    """
    gl = context()
    gl.glDepthFunc(gl.GL_GREATER)
    if gl.glClipControl:
        gl.glClipControl(gl.GL_LOWER_LEFT, gl.GL_ZERO_TO_ONE)
    try:
        yield np.array([*projection[:2], (projection[3] - projection[2]) / 2, projection[3]])
    finally:
        gl.glDepthFunc(gl.GL_LESS)
        if gl.glClipControl:
            gl.glClipControl(gl.GL_LOWER_LEFT, gl.GL_NEGATIVE_ONE_TO_ONE)


def fill_screen(depths: str = "ALWAYS", colours: bool = True) -> None:
    """With the program in use, whose vertex shader is screen.vert, where the depths pass that test."""
    (gl := context()).glDepthFunc(getattr(gl, f"GL_{depths}"))
    gl.glDepthMask(depths == "ALWAYS")
    gl.glColorMask(*[colours] * 4)
    _screen().draw(0, 1)
    gl.glColorMask(*[True] * 4)
    gl.glDepthFunc(gl.GL_LESS)
    gl.glDepthMask(True)


@cache
def _screen() -> "Mesh":
    return Mesh([np.array([(-1, -1), (3, -1), (-1, 3)])], np.array([(0, 1, 2)]))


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
        def read(name: str) -> str:
            return Path(__file__).with_name(name).read_text()

        gl, self._where = context(), cache(lambda name: context().glGetUniformLocation(self._name, name))
        head = "#version 330 core\n" + "".join(f"#define {name} {value!r}\n" for name, value in constants.items())
        self._name = gl.glCreateProgram()
        for kind, name in ((gl.GL_VERTEX_SHADER, vertex), (gl.GL_FRAGMENT_SHADER, fragment)):
            text = re.sub(r'#include "(.+)"', lambda found: read(found[1]), read(f"{name}.glsl"))
            gl.glShaderSource(shader := gl.glCreateShader(kind), head + text)
            gl.glCompileShader(shader)
            assert gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS), gl.glGetShaderInfoLog(shader)
            gl.glAttachShader(self._name, shader)
        gl.glLinkProgram(self._name)
        assert gl.glGetProgramiv(self._name, gl.GL_LINK_STATUS), gl.glGetProgramInfoLog(self._name)

    def use(self, **uniforms: Any) -> None:
        """Each is a texture, a matrix with `_from_` in its name, or rows of 1 to 4 floats. Any may be unused."""
        gl, unit = context(), 0
        gl.glUseProgram(self._name)
        for name, value in uniforms.items():
            if (where := self._where(name)) < 0:
                continue
            if isinstance(value, Texture):
                value.bind(unit := unit + 1)
                gl.glUniform1i(where, unit)
            elif "_from_" in name:
                gl.glUniformMatrix4fv(where, 1, True, np.ascontiguousarray(value, np.float32))
            else:
                rows = np.ascontiguousarray(np.atleast_2d(value), np.float32)
                getattr(gl, f"glUniform{rows.shape[1]}fv")(where, len(rows), rows)
