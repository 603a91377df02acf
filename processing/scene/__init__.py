"""From a cloud of points to a clean scene: ground, buildings, trees and roads."""
