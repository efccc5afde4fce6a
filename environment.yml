name: blackjack
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.8
  - nbgrader>=0.9.5,<0.10
  - platformdirs>=4
  - psutil>=5.9
  - python-dateutil>=2.9
  - tornado>=6.4
  - tqdm>=4.66
  - python-tzdata
  - pip
  - pip:
      - --editable .
