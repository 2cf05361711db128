patina_library(pipeline PUBLIC Patina::bake Patina::growth Patina::render Patina::interchange)
