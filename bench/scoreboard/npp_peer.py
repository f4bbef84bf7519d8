"""NVIDIA's image library, as a peer for the stages that it has."""

import ctypes
from collections.abc import Callable
from typing import Any

import torch

GAUSS_7_BY_7 = 400  # NPP_MASK_SIZE_7_X_7
REPLICATE_BORDER = 2
SUPERSAMPLE = 8


class Pair(ctypes.Structure):
    _fields_ = [("x", ctypes.c_int), ("y", ctypes.c_int)]


class Rectangle(ctypes.Structure):
    _fields_ = [("corner", Pair), ("size", Pair)]


class StreamContext(ctypes.Structure):
    _fields_ = [
        ("stream", ctypes.c_void_p),
        *((name, ctypes.c_int) for name in ["device", "processors", "threads", "block_threads"]),
        ("shared_bytes", ctypes.c_size_t),
        *((name, ctypes.c_int) for name in ["major", "minor", "flags", "reserved"]),
    ]


def call(library: str, function: str, *arguments: Any) -> Callable[[], None]:
    """A tensor stands for its address and its rows' pitch. Raises OSError without the library."""
    entry = getattr(ctypes.CDLL(f"libnpp{library}.so.13"), f"nppi{function}_Ctx")
    gpu = torch.cuda.get_device_properties(0)

    def run() -> None:
        flat: list[Any] = []
        for each in arguments:
            is_image = torch.is_tensor(each)
            flat += [ctypes.c_void_p(each.data_ptr()), each[0].nbytes] if is_image else [each]
        context = StreamContext(
            torch.cuda.current_stream().cuda_stream,
            0,
            gpu.multi_processor_count,
            gpu.max_threads_per_multi_processor,
            1024,
            48 << 10,
            gpu.major,
            gpu.minor,
            1,
        )
        if status := entry(*flat, context):
            raise RuntimeError(f"{function} failed with {status}")

    return run


def image_stages(image: Any) -> dict[str, Callable[[], None]]:
    height, width, _ = image.shape
    size, half, origin = Pair(width, height), Pair(width // 2, height // 2), Pair()
    same, grey, small = image.clone(), image[..., 0].clone(), image[::2, ::2].contiguous()
    floats = image.float()
    low, high = ctypes.c_float(-1), ctypes.c_float(1)
    return {
        "grayscale": call("icc", "RGBToGray_8u_AC4C1R", image, grey, size),
        "antialias": call(
            "ig",
            "Resize_8u_C4R",
            image,
            size,
            Rectangle(origin, size),
            small,
            half,
            Rectangle(origin, half),
            SUPERSAMPLE,
        ),
        "gaussian-blur": call(
            "if",
            "FilterGaussBorder_8u_AC4R",
            image,
            size,
            origin,
            same,
            size,
            GAUSS_7_BY_7,
            REPLICATE_BORDER,
        ),
        "network-input": call("idei", "Scale_8u32f_C4R", image, floats, size, low, high),
        "network-output": call("idei", "Scale_32f8u_C4R", floats, same, size, low, high),
    }
