"""Has Pillow write one pattern as each kind of TIFF and TGA. robot_files_test.cpp knows it too."""

from pathlib import Path

from PIL import Image

WIDTH, HEIGHT = 64, 48
PREDICTOR, STRIP_ROWS = 317, 278


def level(x: int, y: int, channel: int) -> int:
    """Runs on the left, and on the right enough noise to fill LZW's table."""
    return (60 * channel + y if x < 8 else (x * x + 7) * (y * y + channel + 3) * 31 % 257) % 256


places = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
levels = bytes(level(x, y, k) for x, y in places for k in range(4))
image = Image.frombytes("RGBA", (WIDTH, HEIGHT), levels)
corner = image.convert("RGB").crop((0, 0, 12, 5))
folder = Path(__file__).parent
image.save(folder / "lzw.tif", compression="tiff_lzw", tiffinfo={PREDICTOR: 2, STRIP_ROWS: 40})
corner.save(folder / "plain.tif")
image.crop((0, 0, 12, 5)).save(folder / "runs.tga", rle=True)
corner.save(folder / "plain.tga", orientation=1)
