# Ages every mesh under a folder. Set the variables below, then include this file; docs/batch.md has examples.
# MESHES/props/urn.obj gives OUT/props/urn.obj/{surface.exr, aged.exr, aged.png, aged.glb}.

PATINA ?= patina
MESHES ?= meshes
OUT ?= aged
# Any of these may differ by mesh or by folder, as in:  $(OUT)/roofs/%: RECIPE = zinc
RECIPE ?= copper
# A photograph or a scan of the weathering, and its real width.
EXEMPLAR ?=
EXEMPLAR_SIZE ?= 1m
PREPROCESS_FLAGS ?=
GROW_FLAGS ?=
RENDER_FLAGS ?=
EXPORT_FLAGS ?=
REVIEW_FLAGS ?=
# Or a folder for a texture set, as in textures/, or a .mtlx file.
EXPORT ?= aged.glb
# With names, only those meshes.
ONLY ?=

patina_quote = '$(subst ','\'',$1)'
patina_lister := $(dir $(lastword $(MAKEFILE_LIST)))list-meshes
patina_found := $(shell $(patina_lister) $(call patina_quote,$(MESHES)))
$(if $(patina_found),,$(error There are no meshes under '$(MESHES)'; set MESHES to their folder))
$(if $(word 2,$(OUT)),$(error OUT is '$(OUT)', but Make can't have a space in it))
$(if $(filter $(abspath $(MESHES))/%,$(abspath $(OUT))/),$(error OUT is inside MESHES, so exports would be aged again))

patina_name = $(firstword $(subst =, ,$1))
$(foreach mesh,$(patina_found),\
  $(if $(patina_path.$(call patina_name,$(mesh))),\
    $(error Two meshes would both be aged into $(OUT)/$(call patina_name,$(mesh)); rename one))\
  $(eval patina_path.$(subst =,:=,$(mesh))))
patina_names := $(or $(ONLY),$(foreach mesh,$(patina_found),$(call patina_name,$(mesh))))

# A stage's target is its manifest, which is written last. Its depfile adds all that it read.
patina_stages := preprocess grow render export
patina_targets = $(patina_names:%=$(OUT)/%/$1.json)

MAKEFLAGS += --no-builtin-rules --output-sync=line
.PHONY: all review $(patina_stages) patina_always
all: render export
$(foreach stage,$(patina_stages),$(eval $(stage): $(call patina_targets,$(stage))))

# One page, with each mesh before and after. Its pictures are made again only for the maps that have changed.
review: grow $(filter all $(patina_stages),$(MAKECMDGOALS))
	$(PATINA) inspect $(OUT) -o $(OUT)/review.html $(REVIEW_FLAGS) --quiet

patina_input.preprocess = $(call patina_quote,$(MESHES))/"$$(printf %b '$(patina_path.$*)')"
patina_input.grow = $(@D)/surface.exr
patina_input.render = $(@D)/aged.exr
patina_input.export = $(@D)/aged.exr
patina_output.preprocess = $(@D)/surface.exr
patina_output.grow = $(@D)/aged.exr
patina_output.render = $(@D)/aged.png
patina_output.export = $(@D)/$(EXPORT)
patina_flags.preprocess = $(PREPROCESS_FLAGS)
patina_flags.grow = $(if $(RECIPE),--recipe $(call patina_quote,$(RECIPE))) \
  $(if $(EXEMPLAR),--exemplar $(call patina_quote,$(EXEMPLAR)) --exemplar-size $(call patina_quote,$(EXEMPLAR_SIZE))) \
  $(GROW_FLAGS)
patina_flags.render = $(RENDER_FLAGS)
patina_flags.export = $(EXPORT_FLAGS)

# A stage also runs again if its output is gone, or if its flags are not those of its last success.
patina_stage = $(basename $(@F))
patina_record = $(strip flags: $(patina_flags.$(patina_stage)) \
  $(if $(filter export,$(patina_stage)),$(filter-out aged.glb,$(EXPORT))))
patina_same = $(and $(findstring $1,$2),$(findstring $2,$1))
patina_if_stale = $(if $(and $(wildcard $(patina_output.$(patina_stage))),\
  $(call patina_same,$(patina_record),$(strip $(file <$(@:.json=.flags))))),,patina_always)

# Under -j, Make shares out the cores. Growth says what it took each part and each exemplar for.
define patina_run
$(PATINA) $(patina_stage) $(patina_input.$(patina_stage)) -o $(patina_output.$(patina_stage)) \
  $(if $(filter-out -j1,$(filter -j%,$(MAKEFLAGS))),--threads 1) $(strip $(patina_flags.$(patina_stage))) \
  $(if $(filter grow,$(patina_stage)),,--quiet) --depfile $(@:.json=.d) --manifest $@
@printf '%s\n' $(call patina_quote,$(patina_record)) >$(@:.json=.flags)
endef

# Before the second expansion is turned on, which would spoil a $ in a path.
include $(wildcard $(foreach stage,$(patina_stages),$(patina_names:%=$(OUT)/%/$(stage).d)))

.SECONDEXPANSION:
$(call patina_targets,preprocess): $(OUT)/%/preprocess.json: $$(patina_if_stale)
	$(patina_run)
$(call patina_targets,grow): $(OUT)/%/grow.json: $(OUT)/%/preprocess.json $$(patina_if_stale)
	$(patina_run)
$(call patina_targets,render): $(OUT)/%/render.json: $(OUT)/%/grow.json $$(patina_if_stale)
	$(patina_run)
$(call patina_targets,export): $(OUT)/%/export.json: $(OUT)/%/grow.json $$(patina_if_stale)
	$(patina_run)
