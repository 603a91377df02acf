"""The finished model of real photos: what it costs, and how like a photo it looks that had no part in its texture."""

import json
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks.measure import overflight_map
from edge.mapper.workers import process_pool
from edge.refine.crew import Crew
from edge.site.folder import Site
from edge.site.pictures import site_pictures
from processing.mesh.shape import CHUNKS
from processing.render.images import from_jpeg
from processing.render.textured import Piece, Textured
from processing.texture.looks import build_tiles
from processing.texture.ortho import draw_squares
from processing.texture.stock import take_stock

_PAIRS = Path(__file__).with_name("cache") / "pairs"
_LEFT_OUT, _SIDE_PX = 3, 1000


def model(folder, work):
    marks = ("--gcp", folder / "gcp_list.txt") if (folder / "gcp_list.txt").exists() else ()
    run = overflight_map(folder / "images", work / "site", "--quality", "standard", *marks).wait()
    report = (site := Site(work / "site")).read_report()
    figures = {
        "solved": f"{report['registered']} of {report['photos']}",
        "CPU-s a photo": run.cpu_s / report["photos"],
        "peak memory, GB": run.peak_gb,
        "parts, s": json.dumps(report["seconds"]),
    }
    if marks:
        errors_m = np.array([each["error_m"] for each in report["control"]], float)
        horizontal_m = float(np.sqrt(np.mean(np.sum(errors_m[:, :2] ** 2, axis=1))))
        return figures | {"wrong marks": report["wrong_marks"], "control points, horizontal RMSE, m": horizontal_m}
    return figures | {
        "SSIM, and the share of the photo that the mesh fills": left_out(site, work / "retextured", folder.name)
    }


def left_out(site, cache, name):
    """Textures the mesh again without a few photos, evenly spread. Their pairs are kept to look at."""
    pictures = site_pictures(site)
    left = [pictures[(2 * index + 1) * len(pictures) // (2 * _LEFT_OUT)] for index in range(_LEFT_OUT)]
    meshed = dict(enumerate(sorted(site.cache.glob(f"model/*/*/{CHUNKS}/*.npz"))))
    with closing(Crew(process_pool, lambda *_: None)) as crew:
        stock = take_stock([each for each in pictures if each not in left], meshed, cache, crew)
        level = [build_tiles(stock, draw_squares(stock, cache, crew), "standard", cache, crew)]
    while finer := [child for node in level for child in node.children]:
        level = finer
    pieces = [Piece.load(node.piece) for node in level]
    mesh, scores = Textured(pieces, [from_jpeg(piece.jpeg) for piece in pieces]), {}
    _PAIRS.mkdir(parents=True, exist_ok=True)
    for picture in left:
        photo, (rendered, shown) = picture.shrunk(_SIDE_PX).pixels(), _rendered(mesh, picture)
        Image.fromarray(np.hstack([photo, rendered])).save(_PAIRS / f"{name}-{picture.id}.jpg", quality=92)
        scores[picture.name] = round(float(_ssim(photo, rendered)[shown].mean()), 3), round(float(shown.mean()), 3)
    return scores


def _rendered(mesh, picture):
    """With four rays a pixel."""
    fine, size = picture.shrunk(2 * _SIDE_PX), picture.shrunk(_SIDE_PX).camera.size.astype(int)
    pixels = np.stack(np.meshgrid(np.arange(fine.camera.width), np.arange(fine.camera.height)), axis=-1) + 0.5
    distances, colours = mesh.look(*fine.rays(pixels.reshape(-1, 2)))
    image = np.dstack(
        [colours.reshape(*pixels.shape[:2], 3), np.uint8(255) * np.isfinite(distances).reshape(pixels.shape[:2])]
    )
    image = cv2.resize(image, tuple(size), interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(image[..., :3]), image[..., 3] == 255


def _ssim(first, second):
    """Of each pixel's grey, with the window and constants of Wang et al. (2004)."""
    x, y = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) / 255 for each in (first, second))
    mx, my, xx, yy, xy = (cv2.GaussianBlur(each, (11, 11), 1.5) for each in (x, y, x * x, y * y, x * y))
    means, spreads = (2 * mx * my + 0.01**2) / (mx**2 + my**2 + 0.01**2), xx - mx**2 + yy - my**2
    return means * (2 * (xy - mx * my) + 0.03**2) / (spreads + 0.03**2)
