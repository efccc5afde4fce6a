# Under Settings ▸ Pages, set the source to GitHub Actions. Then run this from the Actions tab.
# To publish on each push to main too, set the repository variable PUBLISH_THROUGH to the last lesson that is out.
name: Website

on:
  workflow_dispatch:
    inputs:
      through:
        description: The last lesson to publish, such as 03_dealer
        required: true
  push:
    branches: [main]

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    if: github.event_name == 'workflow_dispatch' || vars.PUBLISH_THROUGH != ''
    runs-on: ubuntu-latest
    timeout-minutes: 20
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python start.py release --site site --through "$THROUGH"
        env:
          THROUGH: ${{ inputs.through || vars.PUBLISH_THROUGH }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
