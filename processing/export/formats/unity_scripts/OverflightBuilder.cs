// Builds the region that tileset.xml describes: terrain, buildings, trees, colliders and surface materials.
using System.Collections.Generic;
using System.Linq;
using System.Xml;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
#if UNITY_6000_0_OR_NEWER
using Surface = UnityEngine.PhysicsMaterial;
#else
using Surface = UnityEngine.PhysicMaterial;
#endif

namespace Overflight.Site_SITE_ID
{
    public class Builder
    {
        readonly Tileset tileset;
        readonly string built;
        readonly GameObject region;
        readonly Dictionary<string, Surface> surfaces = new Dictionary<string, Surface>();
        readonly Dictionary<string, GameObject> groups = new Dictionary<string, GameObject>();

        [MenuItem("Overflight/Build SITE_NAME")]
        public static void Build()
        {
            var builder = new Builder(Tileset.Find("Assets", "SITE_ID"));
            try
            {
                builder.AddTerrain();
                builder.AddObjects();
                builder.AddSun();
                AssetDatabase.SaveAssets();
                Selection.activeGameObject = builder.region;
            }
            finally
            {
                EditorUtility.ClearProgressBar();
            }
        }

        // Each build has a folder of its own, so that no scene loses what an earlier one made.
        Builder(Tileset tileset)
        {
            this.tileset = tileset;
            built = AssetDatabase.GUIDToAssetPath(AssetDatabase.CreateFolder(tileset.Folder, "Built"));
            region = new GameObject(tileset.Name);
            Undo.RegisterCreatedObjectUndo(region, "Build " + tileset.Name);
        }

        void AddTerrain()
        {
            var tiles = tileset.All("tile");
            var paving = tileset.All("detail")[0];
            var repeat = new Vector2(paving.Number("size"), paving.Number("size"));
            var detail = Keep(new TerrainLayer { diffuseTexture = Picture(paving, false), tileSize = repeat }, "detail.terrainlayer");
            foreach (var tile in tiles)
            {
                var name = "tile_" + tile.GetAttribute("column") + "_" + tile.GetAttribute("row");
                EditorUtility.DisplayProgressBar("Overflight", name, (float)tiles.IndexOf(tile) / tiles.Count);
                var size = tile.Number("size");
                var layer = new TerrainLayer { diffuseTexture = Picture(tile, false), tileSize = new Vector2(size, size) };
                // The resolution changes the size, so it comes first.
                var data = new TerrainData { heightmapResolution = (int)tile.Number("resolution") };
                data.size = new Vector3(size, tile.Number("height"), size);
                Keep(data, name + ".asset");
                data.SetHeights(0, 0, tileset.Heights(tile));
                data.terrainLayers = new[] { Keep(layer, name + ".terrainlayer"), detail };
                data.alphamapResolution = (int)paving.Number("resolution");
                data.SetAlphamaps(0, 0, tileset.Weights(tile, data.alphamapResolution));
                var made = Place(Terrain.CreateTerrainGameObject(data), name, "terrain", tile);
                made.GetComponent<Terrain>().allowAutoConnect = true;
                made.GetComponent<TerrainCollider>().sharedMaterial = SurfaceOf("ground", tile.Number("friction"));
            }
        }

        void AddObjects()
        {
            var looks = tileset.All("material");
            var materials = looks.Select((look, index) => Keep(MaterialOf(look), "material_" + index + ".mat")).ToList();
            var shapes = tileset.All("mesh");
            var meshes = shapes.Select((shape, index) => Keep(MeshOf(shape), "mesh_" + index + ".asset")).ToList();
            foreach (var thing in tileset.All("object"))
            {
                var number = (int)thing.Number("mesh");
                var used = shapes[number].Children("part").Select(part => (int)part.Number("material")).ToList();
                var made = Place(new GameObject(), thing.GetAttribute("name"), thing.GetAttribute("group"), thing);
                // The shape is a child, so that its scale does not stretch a trunk's collider.
                var shape = new GameObject("shape");
                shape.transform.SetParent(made.transform, false);
                shape.transform.localRotation = Quaternion.Euler(0, thing.Number("turn"), 0);
                shape.transform.localScale = new Vector3(thing.Number("scaleX"), thing.Number("scaleY"), thing.Number("scaleZ"));
                shape.AddComponent<MeshFilter>().sharedMesh = meshes[number];
                shape.AddComponent<MeshRenderer>().sharedMaterials = used.Select(index => materials[index]).ToArray();
                if (thing.GetAttribute("solid") == "true")
                {
                    var collider = shape.AddComponent<MeshCollider>();
                    collider.sharedMesh = meshes[number];
                    collider.sharedMaterial = SurfaceOf(looks[used[0]].GetAttribute("surface"), looks[used[0]].Number("friction"));
                }
                foreach (var trunk in thing.Children("trunk"))
                {
                    var collider = made.AddComponent<CapsuleCollider>();
                    collider.radius = trunk.Number("radius");
                    collider.height = trunk.Number("height");
                    collider.center = new Vector3(0, collider.height / 2, 0);
                    collider.sharedMaterial = SurfaceOf("bark", trunk.Number("friction"));
                }
            }
        }

        void AddSun()
        {
            var sun = new GameObject("sun");
            sun.transform.SetParent(region.transform, false);
            sun.transform.localRotation = Quaternion.LookRotation(Vector(tileset.All("sun")[0]));
            var light = sun.AddComponent<Light>();
            light.type = LightType.Directional;
            light.shadows = LightShadows.Soft;
        }

        GameObject Place(GameObject made, string name, string group, XmlElement where)
        {
            if (!groups.ContainsKey(group))
            {
                groups[group] = new GameObject(group);
                groups[group].transform.SetParent(region.transform, false);
            }
            made.name = name;
            made.transform.SetParent(groups[group].transform, false);
            made.transform.localPosition = Vector(where);
            return made;
        }

        Mesh MeshOf(XmlElement shape)
        {
            var parts = tileset.Parts(shape);
            var vertices = parts.SelectMany(part => part.Vertices).ToList();
            var mesh = new Mesh { indexFormat = IndexFormat.UInt32 };
            mesh.vertices = vertices.Select(v => new Vector3(v[0], v[1], v[2])).ToArray();
            mesh.normals = vertices.Select(v => new Vector3(v[3], v[4], v[5])).ToArray();
            mesh.uv = vertices.Select(v => new Vector2(v[6], v[7])).ToArray();
            mesh.subMeshCount = parts.Count;
            for (int index = 0, first = 0; index < parts.Count; first += parts[index++].Vertices.Length)
                mesh.SetTriangles(parts[index].Indices.Select(each => each + first).ToArray(), index);
            return mesh;
        }

        // It sets what the built-in pipeline, URP and HDRP each call a thing. They ignore the others' names.
        Material MaterialOf(XmlElement look)
        {
            var pipeline = GraphicsSettings.currentRenderPipeline;
            var material = new Material(pipeline != null ? pipeline.defaultShader : Shader.Find("Standard"));
            var cutOut = look.GetAttribute("cutOut") == "true";
            material.color = new Color(look.Number("red"), look.Number("green"), look.Number("blue"));
            material.enableInstancing = true;
            if (look.HasAttribute("texture")) material.mainTexture = Picture(look, cutOut);
            foreach (var name in new[] { "_Glossiness", "_Smoothness" }) material.SetFloat(name, 0);
            if (!cutOut) return material;
            foreach (var name in new[] { "_Mode", "_AlphaClip", "_AlphaCutoffEnable" }) material.SetFloat(name, 1);
            material.EnableKeyword("_ALPHATEST_ON");
            material.renderQueue = (int)RenderQueue.AlphaTest;
            return material;
        }

        Texture2D Picture(XmlElement owner, bool cutOut)
        {
            var path = tileset.PathOf(owner, "texture");
            var importer = (TextureImporter)AssetImporter.GetAtPath(path);
            var wrapping = owner.GetAttribute("repeats") == "true" ? TextureWrapMode.Repeat : TextureWrapMode.Clamp;
            if (importer.wrapMode != wrapping || importer.maxTextureSize != 4096)
            {
                importer.wrapMode = wrapping;
                importer.maxTextureSize = 4096;
                importer.alphaIsTransparency = importer.mipMapsPreserveCoverage = cutOut;
                importer.SaveAndReimport();
            }
            return AssetDatabase.LoadAssetAtPath<Texture2D>(path);
        }

        // A collider's material is named after what it is, which a game can ask of whatever it hits.
        Surface SurfaceOf(string name, float friction)
        {
            if (!surfaces.ContainsKey(name))
                surfaces[name] = Keep(new Surface { dynamicFriction = friction, staticFriction = friction }, name + ".asset");
            return surfaces[name];
        }

        T Keep<T>(T asset, string name) where T : Object
        {
            AssetDatabase.CreateAsset(asset, built + "/" + name);
            return asset;
        }

        static Vector3 Vector(XmlElement element)
        {
            return new Vector3(element.Number("x"), element.Number("y"), element.Number("z"));
        }
    }
}
