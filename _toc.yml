format: jb-book
root: chapters/intro
parts:
  - caption: The two papers
    numbered: 2
    chapters:
      - file: chapters/01-rotations
      - file: chapters/02-ellipsoids
      - file: chapters/03-recognition
      - file: chapters/04-multi-subspace-lda
  - caption: Beyond the papers
    numbered: 2
    chapters:
      - file: chapters/05-which-path
      - file: chapters/06-bins-to-degrees
      - file: chapters/07-splines
      - file: chapters/08-high-dimensions
      - file: chapters/09-your-own-data
  - caption: Reference
    chapters:
      - file: chapters/primer
      - file: chapters/appendix
      - file: chapters/notation
      - file: chapters/glossary
      - file: chapters/api
      - file: chapters/bibliography
