#include <numeric>
#include <set>

#include "assimp_scene.h"

namespace patina {
namespace {

/// One of the scene's animations in the making.
class AnimationMaker {
 public:
  AnimationMaker(Scene& scene, const aiAnimation& from)
      : scene_(scene), ticks_a_second_(from.mTicksPerSecond > 0 ? from.mTicksPerSecond : 25) {
    animation["name"] = text_of(from.mName);
  }

  /// `value(key)` gives the floats of a key. glTF's times rise from 0, so any others are left out.
  template <class Key, class Value>
  void add(int node, const std::string& path, std::span<const Key> keys, std::size_t components, const Value& value) {
    std::vector<float> times;
    std::vector<float> values;
    for (const Key& key : keys) {
      const auto time = static_cast<float>(key.mTime / ticks_a_second_);
      const std::vector<float> floats = value(key);
      const bool is_finite = std::isfinite(std::accumulate(floats.begin(), floats.end(), time));
      if (!is_finite || time < 0 || (!times.empty() && time <= times.back())) continue;
      times.push_back(time);
      values.insert(values.end(), floats.begin(), floats.end());
    }
    if (times.empty() || !targets_.emplace(node, path).second) return;
    Elements output = float_elements(values);
    output.components = components;
    animation["channels"].push_back(
        {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    animation["samplers"].push_back({{"input", add_accessor(scene_, float_elements(times), AccessorUse::times)},
                                     {"output", add_accessor(scene_, std::move(output), AccessorUse::data)}});
  }

  Json animation;

 private:
  Scene& scene_;
  double ticks_a_second_;
  std::set<std::pair<int, std::string>> targets_;
};

void add_motion(AnimationMaker& maker, int node, const aiNodeAnim& channel) {
  const auto xyz = [](const aiVectorKey& key) { return std::vector<float>{key.mValue.x, key.mValue.y, key.mValue.z}; };
  maker.add<aiVectorKey>(node, "translation", {channel.mPositionKeys, channel.mNumPositionKeys}, 3, xyz);
  maker.add<aiVectorKey>(node, "scale", {channel.mScalingKeys, channel.mNumScalingKeys}, 3, xyz);
  maker.add<aiQuatKey>(node, "rotation", {channel.mRotationKeys, channel.mNumRotationKeys}, 4,
                       [](const aiQuatKey& key) {
                         const V4f turn(key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w);
                         const V4f unit = turn / turn.length();
                         return std::vector<float>{unit.x, unit.y, unit.z, unit.w};
                       });
}

}  // namespace

void convert_animations(const aiScene& scene, const NodeNumbers& nodes, SourceFile& source, Journal& journal) {
  const auto node_named = [&](const std::string& name) {
    const auto found = nodes.find(name);
    if (found != nodes.end()) return found->second;
    journal.warn(fmt::format("{}: the animation of '{}' has no node, and is left out", source.path.string(), name));
    return -1;
  };
  for (const aiAnimation* from : std::span(scene.mAnimations, scene.mNumAnimations)) {
    AnimationMaker maker(source.scene, *from);
    for (const aiNodeAnim* channel : std::span(from->mChannels, from->mNumChannels)) {
      if (const int node = node_named(text_of(channel->mNodeName)); node >= 0) add_motion(maker, node, *channel);
    }
    for (const aiMeshMorphAnim* channel : std::span(from->mMorphMeshChannels, from->mNumMorphMeshChannels)) {
      // An FBX's is named as "Face*0".
      const std::string name = text_of(channel->mName);
      const int node = node_named(name.substr(0, name.rfind('*')));
      if (node < 0 || !source.scene.item("nodes", node).contains("mesh")) continue;
      Json& mesh = source.scene.item("meshes", source.scene.item("nodes", node)["mesh"]);
      if (!mesh.contains("weights")) continue;
      const auto weights = [&](const aiMeshMorphKey& key) {
        std::vector<float> all(mesh["weights"].size());
        for (unsigned k = 0; k < key.mNumValuesAndWeights; ++k) {
          if (key.mValues[k] < all.size()) all[key.mValues[k]] = static_cast<float>(key.mWeights[k]);
        }
        return all;
      };
      maker.add<aiMeshMorphKey>(node, "weights", {channel->mKeys, channel->mNumKeys}, 1, weights);
      if (from == scene.mAnimations[0] && channel->mNumKeys > 0) mesh["weights"] = weights(channel->mKeys[0]);
    }
    if (maker.animation.contains("channels")) source.scene.append("animations", std::move(maker.animation));
  }
}

}  // namespace patina
