# Stands each RAW of rays.json as a collision height map, and prints where rays meet it. A cell is one unit wide.
extends SceneTree

var tiles
var frames = 0

func _initialize():
	var file = File.new()
	file.open("res://rays.json", File.READ)
	tiles = parse_json(file.get_as_text())
	for index in tiles.size():
		var tile = tiles[index]
		var heights = PoolRealArray()
		file.open(tile.path, File.READ)
		for _each in tile.side * tile.side:
			heights.append(file.get_16() / 65536.0 * tile.height)
		var shape = HeightMapShape.new()
		shape.map_width = tile.side
		shape.map_depth = tile.side
		shape.map_data = heights
		var body = StaticBody.new()
		body.shape_owner_add_shape(body.create_shape_owner(body), shape)
		body.translation.x = 10000 * index
		root.add_child(body)

func _iteration(_delta):
	frames += 1
	if frames < 3:
		return false
	var found = []
	for index in tiles.size():
		var half = (tiles[index].side - 1) / 2
		for cell in tiles[index].cells:
			var at = Vector3(10000 * index + cell[0] - half, 0, cell[1] - half)
			var hit = root.world.direct_space_state.intersect_ray(at + Vector3(0, 500, 0), at - Vector3(0, 500, 0))
			found.append(hit.position.y if hit else null)
	print("heights ", to_json(found))
	quit()
