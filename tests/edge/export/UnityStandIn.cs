// As much of Unity's scripting API as the builder uses. It builds the region, and prints what stands where.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public class Object { public string name; }
    public struct Vector2 { public float x, y; public Vector2(float a, float b) { x = a; y = b; } }
    public struct Vector3 { public float x, y, z; public Vector3(float a, float b, float c) { x = a; y = b; z = c; } }
    public struct Color { public Color(float r, float g, float b) { } }
    public struct Quaternion
    {
        public static Quaternion Euler(float x, float y, float z) { return new Quaternion(); }
        public static Quaternion LookRotation(Vector3 forward) { return new Quaternion(); }
    }
    public class Component : Object { }
    public class Transform : Component
    {
        public Transform parent;
        public Vector3 localPosition, localScale;
        public Quaternion localRotation;
        public void SetParent(Transform to, bool worldPositionStays) { parent = to; }
    }
    public class GameObject : Object
    {
        public static List<GameObject> All = new List<GameObject>();
        public Transform transform = new Transform();
        public List<Component> Components = new List<Component>();
        public GameObject(string called = "") { name = called; All.Add(this); }
        public T AddComponent<T>() where T : Component, new() { Components.Add(new T()); return GetComponent<T>(); }
        public T GetComponent<T>() { return Components.OfType<T>().FirstOrDefault(); }
    }
    public class Texture2D : Object { }
    public class Shader : Object { public static Shader Find(string name) { return new Shader(); } }
    public class Material : Object
    {
        public Color color; public Texture2D mainTexture; public bool enableInstancing; public int renderQueue;
        public Material(Shader shader) { }
        public void SetFloat(string name, float value) { }
        public void EnableKeyword(string keyword) { }
    }
    public class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat; public Vector3[] vertices, normals; public Vector2[] uv; public int subMeshCount;
        public List<int> Indices = new List<int>();
        public void SetTriangles(int[] triangles, int submesh) { Indices.AddRange(triangles); }
    }
    public class PhysicMaterial : Object { public float dynamicFriction, staticFriction; }
    public class Collider : Component { public PhysicMaterial sharedMaterial; }
    public class TerrainCollider : Collider { }
    public class MeshCollider : Collider { public Mesh sharedMesh; }
    public class CapsuleCollider : Collider { public float radius, height; public Vector3 center; }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class MeshRenderer : Component { public Material[] sharedMaterials; }
    public class Light : Component { public LightType type; public LightShadows shadows; }
    public enum LightType { Directional }
    public enum LightShadows { Soft }
    public enum TextureWrapMode { Repeat, Clamp }
    public class TerrainLayer : Object { public Texture2D diffuseTexture; public Vector2 tileSize; }
    public class TerrainData : Object
    {
        public int heightmapResolution; public Vector3 size; public TerrainLayer[] terrainLayers; public float[,] Heights;
        public void SetHeights(int xBase, int yBase, float[,] heights) { Heights = heights; }
        public int alphamapResolution;
        public void SetAlphamaps(int x, int y, float[,,] map)
        {
            if (map.GetLength(0) != alphamapResolution || map.GetLength(2) != terrainLayers.Length) throw new System.Exception("The weights do not fit.");
        }
    }
    public class Terrain : Component
    {
        public bool allowAutoConnect; public TerrainData terrainData;
        public static GameObject CreateTerrainGameObject(TerrainData data)
        {
            var made = new GameObject();
            made.AddComponent<Terrain>().terrainData = data;
            made.AddComponent<TerrainCollider>();
            return made;
        }
    }
}

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt32 }
    public enum RenderQueue { AlphaTest = 2450 }
    public class RenderPipelineAsset : Object { public Shader defaultShader; }
    public class GraphicsSettings { public static RenderPipelineAsset currentRenderPipeline; }
}

namespace UnityEditor
{
    using UnityEngine;
    public class MenuItem : Attribute { public MenuItem(string itemName) { } }
    public class Selection { public static GameObject activeGameObject; }
    public class Undo { public static void RegisterCreatedObjectUndo(Object made, string name) { } }
    public class EditorUtility
    {
        public static void DisplayProgressBar(string title, string info, float progress) { }
        public static void ClearProgressBar() { }
    }
    public class AssetImporter
    {
        public static AssetImporter GetAtPath(string path) { return File.Exists(path) ? new TextureImporter() : null; }
        public void SaveAndReimport() { }
    }
    public class TextureImporter : AssetImporter
    {
        public TextureWrapMode wrapMode; public int maxTextureSize; public bool alphaIsTransparency, mipMapsPreserveCoverage;
    }
    public class AssetDatabase
    {
        public static string CreateFolder(string parent, string name) { return parent + "/" + name; }
        public static string GUIDToAssetPath(string guid) { return guid; }
        public static void CreateAsset(Object asset, string path) { asset.name = Path.GetFileNameWithoutExtension(path); }
        public static T LoadAssetAtPath<T>(string path) where T : Object, new() { return new T(); }
        public static void SaveAssets() { }
    }

    class Editor
    {
        static void Say(params object[] words)
        {
            Console.WriteLine(string.Join(" ", words.Select(word => Convert.ToString(word, CultureInfo.InvariantCulture))));
        }

        static void Main()
        {
            CultureInfo.CurrentCulture = new CultureInfo("de-DE");
            foreach (var method in Assembly.GetExecutingAssembly().GetTypes().SelectMany(type => type.GetMethods()))
                if (method.IsDefined(typeof(MenuItem))) method.Invoke(null, null);
            foreach (var made in GameObject.All)
            {
                var at = made.transform.localPosition;
                foreach (var collider in made.Components.OfType<Collider>())
                    Say("collider", collider.GetType().Name, collider.sharedMaterial.name);
                foreach (var data in made.Components.OfType<Terrain>().Select(terrain => terrain.terrainData))
                    for (int row = 0, last = data.heightmapResolution - 1; row <= last; row += last / 4)
                        Say("ground", at.x + data.size.x / 4, at.z + data.size.z * row / last, at.y + data.size.y * data.Heights[row, last / 4]);
                foreach (var mesh in made.Components.OfType<MeshCollider>().Select(collider => collider.sharedMesh))
                    foreach (var vertex in mesh.Indices.Take(3000).Select(index => mesh.vertices[index]))
                    {
                        at = made.transform.parent.localPosition;
                        Say("corner", at.x + vertex.x, at.z + vertex.z, at.y + vertex.y);
                    }
            }
        }
    }
}
