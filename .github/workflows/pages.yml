# Under Settings ▸ Pages, set the source to GitHub Actions. Then run this from the Actions tab.
# To publish on each push to main too, add the repository variable PUBLISH_SITE, with the value true.
name: Website

on:
  workflow_dispatch:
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
    if: github.event_name == 'workflow_dispatch' || vars.PUBLISH_SITE == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python start.py release --site site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
