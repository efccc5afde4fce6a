name: blackjack
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - alembic>=1.7
  - filelock>=3.12
  - ipython>=8.10
  - ipywidgets>=8.1,<9
  - jinja2>=3.1
  - jupyterlab>=4.4,<5
  - mistune>=3.1
  - nbformat>=5.9
  - nbgrader>=0.9.5,<0.10
  - platformdirs>=4
  - psutil>=5.9
  - python-dateutil>=2.9
  - sqlalchemy>=1.4
  - tornado>=6.4
  - tqdm>=4.66
  - traitlets>=5.13
  - python-tzdata
  - pip
  - pip:
      - --editable .
