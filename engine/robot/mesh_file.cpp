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
#include "engine/robot/obj_tidy.hpp"
#include "engine/robot/resource_finder.hpp"
#include "kernels/collision/mesh.hpp"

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
size_t faces_under(const aiNode& node, const aiScene& scene) {
  size_t faces = 0;
  for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
    faces += scene.mMeshes[mesh]->mNumFaces;
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    faces += faces_under(*child, scene);
  return faces;
}

const aiScene& imported(Assimp::Importer& importer, const fs::path& path,
                        std::set<fs::path>& files) {
  check_file_size(path, most_mesh_bytes, "a mesh");
  importer.SetIOHandler(new MeshSource(files));  // The importer owns it.
  // Robot meshes are drawn as their coordinates stand, whichever axis they call up.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(path, 0);
  if (scene != nullptr) {
    check_indices(*scene);
    if (faces_under(*scene->mRootNode, *scene) > Mesh::most_elements)
      throw Error("it has more than {} triangles. Simplify it", Mesh::most_elements);
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (scene == nullptr) throw Error("{}", importer.GetErrorString());
  return *scene;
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
      compute_normals(shape);
      if (shape.indices.empty()) continue;
      const bool has_material = apply_material(*scene_.mMaterials[material], textures, shape);
      file_.parts.push_back({std::move(shape), has_material});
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
    const glm::vec3 rgb = glm::clamp(glm::vec3(colour.r, colour.g, colour.b), 0.F, 1.F);
    shape.colour = {is_gltf_ ? glm::convertLinearToSRGB(rgb) : rgb, 1};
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
        entry->second = std::make_shared<Image>(
            decode_image({reinterpret_cast<const char*>(inside->pcData), inside->mWidth}));
      } else {
        const fs::path path = finder.find(name);
        file_.files.insert(path);
        entry->second = std::make_shared<Image>(decode_image(read_file(path)));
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
  std::map<unsigned, Shape> shapes_;  ///< By material.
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
