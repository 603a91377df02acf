"""pycolmap on a folder of photos: python -m benchmarks.peer stock|full-lens PHOTOS WORK. It writes WORK/result.json."""

import json
import sys
from pathlib import Path

import pycolmap


def solve(photos, work, full_lens):
    """Stock is every default. Full lens frees the principal point and tangential terms, which stock leaves out."""
    database = work / "database.db"
    if full_lens:
        extraction = pycolmap.FeatureExtractionOptions(max_image_size=1600)
        extraction.sift.max_num_features = 3000
        reader = pycolmap.ImageReaderOptions(camera_model="OPENCV")
        pycolmap.extract_features(
            database,
            photos,
            camera_mode=pycolmap.CameraMode.SINGLE,
            reader_options=reader,
            extraction_options=extraction,
        )
    else:
        pycolmap.extract_features(database, photos)
    pycolmap.match_exhaustive(database)
    model = max(pycolmap.incremental_mapping(database, photos, work).values(), key=lambda each: each.num_reg_images())
    if full_lens:
        pycolmap.bundle_adjustment(model, pycolmap.BundleAdjustmentOptions(refine_principal_point=True))
    centres = {image.name: image.projection_center().tolist() for image in model.images.values() if image.has_pose}
    focal_ratio = [camera.mean_focal_length() / camera.width for camera in model.cameras.values()]
    (work / "result.json").write_text(json.dumps({"centres": centres, "focal_ratio": focal_ratio}))


if __name__ == "__main__":
    solve(Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[1] == "full-lens")
