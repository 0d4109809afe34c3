import pytest

import svm_widgets as sw
from svm_widgets.estimators import make_model
from svm_widgets.variants import PARAMETERS
from svm_widgets.variants.spacing import Sizes


@pytest.mark.parametrize("parameter", PARAMETERS.values(), ids=PARAMETERS)
def test_a_parameter_allows_every_value_that_its_slider_path_and_grid_offer(parameter):
    grid = parameter.grid(3.0) if parameter.grid else []
    assert all(map(parameter.allows, [*parameter.stops(Sizes()), *parameter.path(3.0), *grid]))


@pytest.mark.parametrize("variant", sw.VARIANTS.values(), ids=sw.VARIANTS)
def test_an_estimator_and_an_explorer_have_the_same_defaults(variant):
    declared = {name: PARAMETERS[name].default for name in variant.parameters}
    assert declared.items() <= make_model(variant.name).get_params().items()
