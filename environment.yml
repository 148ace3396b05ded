# From the checkout's root: micromamba create -f environment.yml (or conda env create -f environment.yml)
name: recsys-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - pip>=25.1
  - numpy>=2.1
  - scipy>=1.15
  - matplotlib-base>=3.10
  # Surprise must come from pip: conda-forge's build forces NumPy 1.
  - pip:
      - --editable .[grading,site]
      - dask[distributed]
      - hypothesis
      - implicit
      - mlxtend
      - nbval
      - playwright
      - pytest
      - pytest-xdist
      - pytrec-eval-terrier; platform_machine != 'aarch64'
