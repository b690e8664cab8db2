"""Exchanges tensors between NumPy and the library that is built from main.go: check.py LIBRARY"""

import ctypes
import sys
import threading
import unittest
from collections.abc import Callable
from ctypes import byref, c_bool, c_char_p, c_size_t, c_void_p, py_object

import numpy as np
from numpy.typing import DTypeLike, NDArray

go = ctypes.CDLL(sys.argv.pop())
python = ctypes.pythonapi
python.PyCapsule_New.restype = py_object
python.PyCapsule_GetPointer.restype = c_void_p

# A capsule keeps only the address of its name, so these strings must stay alive.
NAMES = {False: b"dltensor", True: b"dltensor_versioned"}
USED = {False: b"used_dltensor", True: b"used_dltensor_versioned"}
VERSIONED = [False, True] if np.lib.NumpyVersion(np.__version__) >= "2.1.0" else [False]
FORMATS = {b"rgba8": np.uint8, b"rgba16": np.uint16, b"rgba16f": np.float16, b"rgba32f": np.float32}
HEIGHT, WIDTH = 19, 37
CPU, OPENCL = 1, 4


def call(name: str, *args: object) -> None:
    function = getattr(go, name)
    function.restype = c_char_p
    if error := function(*args):
        raise RuntimeError(error.decode())


class Offer:
    """Wraps a managed tensor in the protocol that from_dlpack expects."""

    def __init__(self, managed: c_void_p, versioned: bool) -> None:
        self.capsule = python.PyCapsule_New(managed, NAMES[versioned], None)

    def __dlpack__(self, **options: object) -> object:
        return self.capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return CPU, 0


class Legacy(ctypes.Structure):
    """DLManagedTensor, used to read an OpenCL tensor, which NumPy does not accept."""

    _fields_ = [
        ("data", c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint8 * 4),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", c_void_p),
        ("byte_offset", ctypes.c_uint64),
        ("manager_ctx", c_void_p),
        ("deleter", ctypes.CFUNCTYPE(None, c_void_p)),
    ]


def mirror(array: NDArray[np.generic], name: bytes, versioned: bool) -> NDArray[np.generic]:
    capsule = py_object(array.__dlpack__(max_version=(1, 0)) if versioned else array.__dlpack__())
    given = c_void_p(python.PyCapsule_GetPointer(capsule, NAMES[versioned]))
    result = c_void_p()
    python.PyCapsule_SetName(capsule, USED[versioned])
    call("mirror", given, c_bool(versioned), WIDTH, HEIGHT, name, byref(result))
    return np.from_dlpack(Offer(result, versioned))


def noise(dtype: DTypeLike, *shape: int) -> NDArray[np.generic]:
    top = np.iinfo(dtype).max if np.issubdtype(dtype, np.integer) else 1000
    return np.random.default_rng(1).uniform(1, top, shape).astype(dtype)


def on_another_thread(work: Callable[[], object]) -> None:
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


class Exchange(unittest.TestCase):
    queue = c_void_p()

    @classmethod
    def setUpClass(cls) -> None:
        call("open_bridge", byref(cls.queue))
        cls.addClassCleanup(call, "close_bridge")

    def test_images_both_ways(self) -> None:
        for versioned in VERSIONED:
            for name, dtype in FORMATS.items():
                layouts = {
                    "compact": noise(dtype, HEIGHT, WIDTH, 4),
                    "cropped and upside down": noise(dtype, 30, 50, 4)[HEIGHT + 1 : 1 : -1, 3 : 3 + WIDTH],
                    "planar": noise(dtype, 4, HEIGHT, WIDTH).transpose(1, 2, 0),
                }
                for layout, sent in layouts.items():
                    with self.subTest(versioned=versioned, format=name, layout=layout):
                        holders = sys.getrefcount(sent)
                        got = [mirror(sent, name, versioned)]
                        self.assertEqual(sys.getrefcount(sent), holders, "NumPy's deleter did not run once")
                        self.assertTrue(got[0].dtype == dtype and np.array_equal(got[0], sent[:, ::-1]))
                        self.assertEqual(go.tensors_alive(), 1)
                        on_another_thread(got.clear)
                        self.assertEqual(go.tensors_alive(), 0)

    def test_refusals(self) -> None:
        for versioned in VERSIONED:
            for words, sent in {
                "holds float64": noise(np.float64, HEIGHT, WIDTH, 4),
                "holds complex64": noise(np.complex64, HEIGHT, WIDTH, 4),
                r"shape is \[19 37 3\]": noise(np.uint8, HEIGHT, WIDTH, 3),
            }.items():
                holders = sys.getrefcount(sent)
                self.assertRaisesRegex(RuntimeError, words, mirror, sent, b"rgba8", versioned)
                self.assertEqual(sys.getrefcount(sent), holders)

    def test_a_view_is_the_cl_mem(self) -> None:
        managed = c_void_p()
        got = np.zeros(100, np.int32)
        call("view_squares", got.size, byref(managed))
        tensor = Legacy.from_address(managed.value or 0)
        self.assertEqual(
            (tensor.device[0], tensor.ndim, tensor.shape[0], list(tensor.dtype)), (OPENCL, 1, got.size, [0, 32, 1, 0])
        )
        status = ctypes.CDLL("libOpenCL.so.1").clEnqueueReadBuffer(
            self.queue,
            c_void_p(tensor.data),
            1,
            c_size_t(tensor.byte_offset),
            c_size_t(got.nbytes),
            c_void_p(got.ctypes.data),
            0,
            None,
            None,
        )
        self.assertEqual((status, got.tolist()), (0, [i * i for i in range(got.size)]))
        self.assertRaisesRegex(RuntimeError, "View is alive", call, "release")
        on_another_thread(lambda: tensor.deleter(managed))
        call("release")


print(f"NumPy {np.__version__}; versioned tensors: {True in VERSIONED}", flush=True)
unittest.main()
