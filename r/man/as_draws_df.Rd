\name{as_draws_df.keymix_results}
\alias{as_draws_df}
\alias{as_draws_df.keymix_results}
\alias{as_draws.keymix_results}
\title{Posterior Draws of a keymix Model}
\description{
Returns the draws of one model's population parameters for the \pkg{posterior} package, with a
\code{keymix_convergence_warning} if that model did not converge.
}
\usage{
\method{as_draws_df}{keymix_results}(x, model = names(x$draws)[1], ...)

\method{as_draws}{keymix_results}(x, ...)
}
\arguments{
  \item{x}{The value of \code{\link{analyse_study}} or \code{\link{fit_model}}.}
  \item{model}{The model's name. The default is the leading model.}
  \item{...}{Passed by \code{as_draws} to \code{as_draws_df}, which ignores it.}
}
\value{A \code{draws_df}.}
\examples{
\dontrun{
posterior::summarise_draws(as_draws_df(fit_model("intervals.csv", by = "language")))
}
}
