"""Our SIFT, against known moves of a picture and against OpenCV's."""

import cv2
import numpy as np
import pytest

from processing.photos.contrast import even_contrast
from processing.poses.matching import nearest_both_ways
from processing.poses.sift import sift
from tests.surveys import CAPTURES, pixels_of


def opencv(grey):
    points, descriptors = cv2.SIFT.create(3500, enable_precise_upscale=True).detectAndCompute(grey, None)
    return np.array([each.pt for each in points]) + 0.5, np.array([each.angle for each in points]), descriptors


def misses_px(describe, first, second, move):
    ends = [describe(each) for each in (first, second)]
    roots = (np.sqrt(end[2] / end[2].sum(axis=1, keepdims=True)) for end in ends)
    rows = nearest_both_ways(*roots, ends[0][1], ends[1][1])
    moved = (ends[0][0][rows[:, 0]] - 0.5) @ move[:, :2].T + move[:, 2] + 0.5
    return moved - ends[1][0][rows[:, 1]]


@pytest.mark.parametrize(("turn_deg", "scale"), [(3, 1.0), (180, 1.1), (67, 0.7), (290, 1.5)])
def test_spots_are_found_again_about_as_often_as_opencvs_and_to_a_fifth_of_a_pixel(turn_deg, scale):
    grey = even_contrast(cv2.cvtColor(pixels_of(CAPTURES[5]), cv2.COLOR_RGB2GRAY))
    move = cv2.getRotationMatrix2D((240.3, 180.6), turn_deg, scale)
    moved = cv2.warpAffine(grey, move, grey.shape[::-1], flags=cv2.INTER_CUBIC, borderValue=128)
    ours, theirs = (misses_px(each, grey, moved, move) for each in (sift, opencv))
    sizes, other_sizes = (np.hypot(*each.T) for each in (ours, theirs))
    assert (sizes < 1).mean() > 0.9 and (sizes < 1).sum() > 0.8 * (other_sizes < 1).sum()
    assert np.median(sizes) < 0.2
    assert np.abs(np.median(ours, axis=0)).max() < 0.03


@pytest.mark.parametrize("shape", [(100, 400), (3, 3), (101, 133)])
def test_a_blank_picture_has_none(shape):
    assert [each.shape for each in sift(np.full(shape, 90, np.uint8))] == [(0, 2), (0,), (0, 128)]


def test_a_blank_picture_matches_nothing():
    _, none_deg, none = sift(np.full((200, 300), 128, np.uint8))
    some, some_deg = np.eye(128, dtype=np.float32), np.zeros(128)
    assert len(nearest_both_ways(some, none, some_deg, none_deg)) == 0
    assert len(nearest_both_ways(none, some, none_deg, some_deg)) == 0
