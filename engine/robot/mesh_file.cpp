#include "engine/robot/mesh_file.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <meshoptimizer.h>

#include <algorithm>
#include <map>

#include "engine/io/files.hpp"
#include "engine/io/size_limit.hpp"
#include "engine/io/tga.hpp"
#include "engine/io/tiff.hpp"
#include "engine/robot/mesh_guard.hpp"
#include "engine/robot/obj_tidy.hpp"
#include "engine/robot/resource_finder.hpp"
#include "engine/robot/triangle_count.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

/// Gives assimp its files, an OBJ tidied, and notes them: a mesh may name materials or buffers.
class MeshSource : public Assimp::IOSystem {
 public:
  explicit MeshSource(std::set<fs::path>& files) : files_(files) {}

  bool Exists(const char* name) const override {
    std::error_code ignored;
    return fs::is_regular_file(name, ignored);
  }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* mode) override {
    if (!Exists(name)) return nullptr;
    files_.insert(name);
    if (extension_of(name) != ".obj") return Assimp::DefaultIOSystem().Open(name, mode);
    if (!obj_) obj_ = tidy_obj(read_file(name));
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(obj_->data()),
                                      obj_->size());
  }

 private:
  std::set<fs::path>& files_;
  std::optional<std::string> obj_;
};

/// assimp's own validation also refuses harmless things, such as two cameras of one name.
void check_indices(const aiScene& scene) {
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    if (!mesh->HasPositions() || !mesh->HasFaces()) throw Error("it has a mesh with no faces");
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index >= mesh->mNumVertices) throw Error("a face uses a vertex that is not there");
      }
    }
  }
}

/// A small file may place one mesh very many times.
void count_triangles(const aiNode& node, const aiScene& scene, size_t& count) {
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    const aiMesh& mesh = *scene.mMeshes[index];
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
      count += std::max(face.mNumIndices, 3U) - 2;
    check_triangle_count(count);
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    count_triangles(*child, scene, count);
}

const aiScene& imported(Assimp::Importer& importer, const fs::path& path,
                        std::set<fs::path>& files) {
  check_file_size(path, most_mesh_bytes, "a mesh");
  check_triangle_count(least_triangles(path));
  check_safe_to_import(path);
  // SolidWorks writes just the 80 bytes of a header for a link that has no shape.
  if (std::error_code absent; extension_of(path) == ".stl" && fs::file_size(path, absent) <= 84)
    throw Error("it has no triangles");
  importer.SetIOHandler(new MeshSource(files));  // The importer owns it.
  // Robot meshes are drawn as their coordinates stand, whichever axis they call up.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(path, 0);
  if (scene != nullptr) {
    if (scene->mRootNode == nullptr) throw Error("it has no scene");
    check_indices(*scene);
    size_t triangles = 0;
    count_triangles(*scene->mRootNode, *scene, triangles);
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (scene != nullptr) return *scene;
  const std::string_view cause = importer.GetErrorString();
  throw Error("{}", cause.substr(0, cause.find_last_not_of(".\n") + 1));
}

/// A shape has one colour, so triangles are sorted by the mean of their vertices', into 512 shades.
std::vector<Shape> by_shade(const Shape& whole, std::span<const glm::vec3> tints) {
  std::map<int, Shape> shades;
  for (size_t i = 0; i < whole.indices.size(); i += 3) {
    const auto corners = std::span(whole.indices).subspan(i, 3);
    const glm::vec3 tint = (tints[corners[0]] + tints[corners[1]] + tints[corners[2]]) / 3.F;
    const glm::ivec3 level = glm::round(7.F * tint);
    Shape& shade = shades[64 * level.r + 8 * level.g + level.b];
    for (const std::uint32_t corner : corners) {
      shade.indices.push_back(shade.vertices.size());
      shade.vertices.push_back(whole.vertices[corner]);
    }
    shade.colour = glm::mix(shade.colour, glm::vec4(tint, 1), 3.F / shade.indices.size());
  }
  std::vector<Shape> shapes;
  shapes.reserve(shades.size());
  for (auto& [level, shade] : shades) shapes.push_back(std::move(shade));
  return shapes;
}

class SceneReader {
 public:
  explicit SceneReader(const fs::path& path)
      : scene_(imported(importer_, path, file_.files)),
        path_(path),
        extension_(extension_of(path)),
        is_gltf_(extension_ == ".gltf" || extension_ == ".glb") {}

  MeshFile read(const ResourceFinder& textures) {
    gather();
    for (auto& [material, shape] : shapes_) {
      if (shape.indices.empty()) continue;
      const bool has_material = apply_material(*scene_.mMaterials[material], textures, shape);
      if (shape.texture || !tints_.contains(material)) {
        add_part(std::move(shape), has_material);
        continue;
      }
      tints_[material].resize(shape.vertices.size(), glm::vec3(1));
      // One shade all over is often only an exporter's default, which the URDF's stands over.
      std::vector<Shape> shades = by_shade(shape, tints_[material]);
      for (Shape& shade : shades) {
        if (has_material) shade.colour *= shape.colour;
        add_part(std::move(shade), has_material || shades.size() > 1);
      }
    }
    if (file_.parts.empty()) throw Error("it has no triangles");
    return std::move(file_);
  }

  Triangles triangles() {
    gather();
    std::vector<glm::vec3> soup;
    for (const auto& [material, shape] : shapes_) {
      for (const std::uint32_t index : shape.indices)
        soup.push_back(shape.vertices[index].position);
    }
    std::vector<unsigned> remap(soup.size());
    Triangles shared;
    shared.vertices.resize(meshopt_generateVertexRemap(remap.data(), nullptr, soup.size(),
                                                       soup.data(), soup.size(), sizeof soup[0]));
    for (size_t i = 0; i < soup.size(); ++i) shared.vertices[remap[i]] = soup[i];
    for (size_t i = 0; i < soup.size(); i += 3) {
      const glm::uvec3 corners(remap[i], remap[i + 1], remap[i + 2]);
      if (corners.x != corners.y && corners.y != corners.z && corners.z != corners.x)
        shared.corners.push_back(corners);
    }
    if (shared.corners.empty()) throw Error("it has no triangles");
    return shared;
  }

 private:
  void add_part(Shape shape, bool has_material) {
    compute_normals(shape);
    if (!shape.indices.empty()) file_.parts.push_back({std::move(shape), has_material});
  }

  glm::vec3 srgb_of(const aiColor4D& colour) const {
    glm::vec3 rgb(colour.r, colour.g, colour.b);
    for (int k = 0; k < 3; ++k) rgb[k] = rgb[k] > 0 ? std::min(rgb[k], 1.F) : 0;
    return is_gltf_ ? glm::convertLinearToSRGB(rgb) : rgb;
  }

  void gather() {
    // glTF is Y-up.
    const aiMatrix4x4 upright(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
    add_node(*scene_.mRootNode, is_gltf_ ? upright : aiMatrix4x4());
  }

  void add_node(const aiNode& node, const aiMatrix4x4& parent) {
    const aiMatrix4x4 transform = parent * node.mTransformation;
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      add_mesh(*scene_.mMeshes[mesh], transform);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
      add_node(*child, transform);
  }

  void add_mesh(const aiMesh& mesh, const aiMatrix4x4& transform) {
    Shape& shape = shapes_[mesh.mMaterialIndex];
    const std::uint32_t first = shape.vertices.size();
    const bool is_textured = mesh.HasTextureCoords(0);
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
      const aiVector3D point = transform * mesh.mVertices[i];
      const aiVector3D uv = is_textured ? mesh.mTextureCoords[0][i] : aiVector3D();
      shape.vertices.push_back({.position = {point.x, point.y, point.z}, .uv = {uv.x, 1 - uv.y}});
    }
    // COLLADA's are left from modelling, and its materials do not use them.
    if (mesh.HasVertexColors(0) && (is_gltf_ || extension_ == ".ply")) {
      std::vector<glm::vec3>& tints = tints_[mesh.mMaterialIndex];
      tints.resize(first, glm::vec3(1));
      for (const aiColor4D& colour : std::span(mesh.mColors[0], mesh.mNumVertices))
        tints.push_back(srgb_of(colour));
    }
    const bool is_mirrored = transform.Determinant() < 0;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      for (const int k : {0, 1, 2})
        shape.indices.push_back(first + face.mIndices[is_mirrored ? 2 - k : k]);
    }
  }

  /// assimp makes one up where the file has none, or where an OBJ has lost its .mtl.
  bool is_stand_in(const aiMaterial& material) const {
    if (material.GetTextureCount(aiTextureType_DIFFUSE) > 0) return false;
    return extension_ == ".stl" || extension_ == ".ply" ||
           (extension_ == ".obj" && file_.files.size() == 1) ||
           (is_gltf_ && &material == scene_.mMaterials[scene_.mNumMaterials - 1]) ||
           material.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME);
  }

  bool apply_material(const aiMaterial& material, const ResourceFinder& textures, Shape& shape) {
    if (is_stand_in(material)) return false;

    aiColor4D colour(0.7F, 0.7F, 0.7F, 1);
    material.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
    // Exporters disagree on whether 0 or 1 means opaque, so a mesh's own opacity is not used.
    shape.colour = {srgb_of(colour), 1};
    if (aiString file; material.GetTexture(aiTextureType_DIFFUSE, 0, &file) == AI_SUCCESS) {
      shape.texture = texture(file.C_Str(), textures);
      if (shape.texture && !is_gltf_) shape.colour = glm::vec4(1);
    }
    return true;
  }

  std::shared_ptr<const Image> texture(const std::string& name, const ResourceFinder& finder) {
    const auto [entry, is_new] = textures_.try_emplace(name);
    if (!is_new) return entry->second;
    try {
      // An embedded texture of no height is a whole image file.
      if (const aiTexture* inside = scene_.GetEmbeddedTexture(name.c_str());
          inside && inside->mHeight == 0) {
        entry->second =
            decode_texture({reinterpret_cast<const char*>(inside->pcData), inside->mWidth});
      } else {
        const fs::path path = finder.find(name);
        file_.files.insert(path);
        entry->second = decode_texture(read_file(path));
      }
    } catch (const Error& error) {
      file_.problems.push_back(not_drawn(formatted("{}: texture {}", path_.string(), name), error));
    }
    return entry->second;
  }

  MeshFile file_;
  Assimp::Importer importer_;
  const aiScene& scene_;
  const fs::path& path_;
  std::string extension_;
  bool is_gltf_;
  std::map<unsigned, Shape> shapes_;                  ///< By material.
  std::map<unsigned, std::vector<glm::vec3>> tints_;  ///< Their vertices' own colours.
  std::map<std::string, std::shared_ptr<const Image>> textures_;
};

}  // namespace

MeshFile read_mesh_file(const fs::path& path, std::vector<fs::path> package_paths) {
  // Exporters write textures' paths on their own computers, and Gazebo looks in these anyway.
  const fs::path folder = fs::absolute(path).parent_path();
  package_paths.insert(package_paths.begin(), folder);
  for (const char* usual : {"textures", "../textures", "../materials/textures"})
    package_paths.push_back(folder / usual);
  return SceneReader(path).read(ResourceFinder(path, std::move(package_paths)));
}

std::shared_ptr<const Image> decode_texture(std::string_view file) {
  return std::make_shared<Image>(is_tiff(file)  ? decode_tiff(file)
                                 : is_tga(file) ? decode_tga(file)
                                                : decode_image(file));
}

ModelProblem not_drawn(const std::string& subject, const Error& error) {
  const auto text = [&](std::string_view cause) {
    return formatted("{} is not drawn: {}.", subject, cause);
  };
  if (const auto* missing = dynamic_cast<const NotFound*>(&error))
    return {ModelProblem::Kind::missing_file, -1, text(missing->cause), missing->places};
  return {ModelProblem::Kind::unreadable_file, -1, text(error.what())};
}

Triangles read_triangles(const fs::path& path) { return SceneReader(path).triangles(); }

}  // namespace kinescope
