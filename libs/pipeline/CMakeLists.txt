patina_library(pipeline PUBLIC Patina::import Patina::bake Patina::growth Patina::render Patina::interchange
               Patina::transfer Patina::stamps PRIVATE Patina::video)
