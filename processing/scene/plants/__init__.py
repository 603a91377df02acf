"""Single trees and shrubs, and the assets that stand in for them."""
