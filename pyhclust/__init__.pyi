from ._distance.convert import as_dist as as_dist
from ._distance.convert import as_matrix as as_matrix
from ._distance.dist import Dist as Dist
from ._distance.measure import dist as dist
from ._runtime.options import options as options
from ._tree.agglomerate import hclust as hclust
from ._tree.cut import cutree as cutree
from ._tree.tree import Hclust as Hclust
