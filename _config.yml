title: Eigenbook
author: ""
copyright: ""
only_build_toc_files: true
exclude_patterns: [".*", _build, build, dist, course, tests, docs, data, benchmarks, "**/.ipynb_checkpoints"]
bibtex_bibfiles: [chapters/references.bib]

execute:
  execute_notebooks: inline  # the {eval} role needs the kernel while the page is read
  timeout: 600

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx-mathjax-offline
  local_extensions:
    book_extension: tools
  config:
    nb_execution_raise_on_error: true
    nb_eval_name_regex: ".+"
    nb_ipywidgets_js: {}
    nb_merge_streams: true
    nb_render_markdown_format: gfm
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    bibtex_reference_style: author_year
    html_static_path: [chapters/_static]
    html_css_files: [book.css]
    html_theme_options:
      navbar_persistent: []  # or the sidebar button is dead and search shows twice
