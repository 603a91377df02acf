// Reads tileset.xml and the files that it names. It needs nothing of Unity.
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Xml;

namespace Overflight.Site_SITE_ID
{
    public class Part
    {
        // Each is a place, a normal and a uv.
        public float[][] Vertices;
        public int[] Indices;
    }

    public class Tileset
    {
        public readonly string Folder;
        readonly XmlElement root;

        public Tileset(string path)
        {
            var document = new XmlDocument { XmlResolver = null };
            document.Load(path);
            root = document.DocumentElement;
            Folder = Path.GetDirectoryName(path).Replace('\\', '/');
        }

        public static Tileset Find(string folder, string id)
        {
            foreach (var path in Directory.GetFiles(folder, "tileset.xml", SearchOption.AllDirectories))
                if (File.ReadAllText(path).Contains("id=\"" + id + "\"")) return new Tileset(path);
            throw new FileNotFoundException("This site's tileset.xml is missing. Copy the whole export into " + folder + ".");
        }

        public string Name { get { return root.GetAttribute("name"); } }

        public List<XmlElement> All(string tag) { return root.Children(tag); }

        public string PathOf(XmlElement owner, string attribute) { return Folder + "/" + owner.GetAttribute(attribute); }

        // By row from the south and then by column, as shares of the tile's height.
        public float[,] Heights(XmlElement tile)
        {
            var side = (int)tile.Number("resolution");
            var heights = new float[side, side];
            using (var reader = Open(tile, "heights"))
                for (var index = 0; index < side * side; index++)
                    heights[index / side, index % side] = reader.ReadUInt16() / 65536f;
            return heights;
        }

        // Of the photo and of the detail, from the south row.
        public float[,,] Weights(XmlElement tile, int side)
        {
            var weights = new float[side, side, 2];
            using (var reader = Open(tile, "weights"))
                for (var index = 0; index < side * side; index++)
                {
                    var share = reader.ReadByte() / 255f;
                    weights[index / side, index % side, 0] = 1 - share;
                    weights[index / side, index % side, 1] = share;
                }
            return weights;
        }

        public List<Part> Parts(XmlElement mesh)
        {
            var parts = new List<Part>();
            using (var reader = Open(mesh, "file"))
                while (parts.Count < mesh.Children("part").Count)
                {
                    var part = new Part { Vertices = new float[reader.ReadInt32()][], Indices = new int[reader.ReadInt32()] };
                    for (var index = 0; index < part.Vertices.Length; index++)
                        part.Vertices[index] = Enumerable.Range(0, 8).Select(_ => reader.ReadSingle()).ToArray();
                    for (var index = 0; index < part.Indices.Length; index++)
                        part.Indices[index] = reader.ReadInt32();
                    parts.Add(part);
                }
            return parts;
        }

        BinaryReader Open(XmlElement owner, string attribute)
        {
            return new BinaryReader(File.OpenRead(PathOf(owner, attribute)));
        }
    }

    public static class Elements
    {
        // Whatever the computer's own decimal sign is.
        public static float Number(this XmlElement element, string attribute)
        {
            return XmlConvert.ToSingle(element.GetAttribute(attribute));
        }

        public static List<XmlElement> Children(this XmlElement element, string tag)
        {
            return element.ChildNodes.OfType<XmlElement>().Where(child => child.Name == tag).ToList();
        }
    }
}
