"""What a student sees and clicks in a notebook. The only importer of ipywidgets."""
