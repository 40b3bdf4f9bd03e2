title: Eigenbook
author: ""
copyright: ""
logo: chapters/_static/logo.svg
only_build_toc_files: true
exclude_patterns: [".*", _build, build, dist, course, tests, docs, data, benchmarks, "**/.ipynb_checkpoints"]
bibtex_bibfiles: [chapters/references.bib]

execute:
  execute_notebooks: inline  # the {eval} role needs the kernel while the page is read
  timeout: 600

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  favicon: chapters/_static/logo.svg

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: eigenbook.tex

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx-mathjax-offline
  local_extensions:
    book_extension: tools
    print_layout: tools
  config:
    nb_execution_raise_on_error: true
    nb_eval_name_regex: ".+"
    nb_ipywidgets_js: {}
    nb_merge_streams: true
    nb_render_markdown_format: gfm
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    bibtex_reference_style: author_year
    exercise_style: solution_follow_exercise
    html_static_path: [chapters/_static]
    html_context: {default_mode: auto}
    html_show_search_summary: false  # summaries are fetched, which file:// forbids
    html_css_files: [book.css]
    html_theme_options:
      navbar_persistent: []  # or the sidebar button is dead and search shows twice
      logo: {text: Eigenbook, alt_text: ""}
      footer_content_items: []
      use_fullscreen_button: false
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_ivar: true
    strip_signature_backslash: true  # or classes_ is printed as classes
    napoleon_use_rtype: false
    default_role: literal
    add_module_names: true
    toc_object_entries_show_parents: hide
    autodoc_inherit_docstrings: false
    autodoc_default_options:
      exclude-members: >-
        set_fit_request, set_predict_request, set_score_request, set_transform_request,
        set_inverse_transform_request
    latex_logo: null
    latex_domain_indices: false
    latex_use_xindy: false
    latex_additional_files: [tools/print.sty]
    latex_table_style: [booktabs]
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside,openany
      figure_align: H
      fncychap: ""
      makeindex: ""
      printindex: ""
      preamble: \usepackage{print}
      fvset: \fvset{fontsize=\footnotesize}
